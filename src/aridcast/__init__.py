"""Vegetation and drought forecasts, and climate projections for dry regions, tracked in MLflow."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from aridcast.errors import AridcastError, InputError, NoModelError

if TYPE_CHECKING:
    from aridcast.steps.check import check
    from aridcast.steps.compare_optimizers import compare_optimizers
    from aridcast.steps.forecast import forecast
    from aridcast.steps.init import init
    from aridcast.steps.project import project
    from aridcast.steps.registry import history, list_models, promote, rollback, show
    from aridcast.steps.report import report
    from aridcast.steps.run import run
    from aridcast.steps.select import select
    from aridcast.steps.spei import spei
    from aridcast.steps.train import train
    from aridcast.steps.tune import tune
    from aridcast.steps.ui import ui

__all__ = [
    "AridcastError",
    "InputError",
    "NoModelError",
    "check",
    "compare_optimizers",
    "forecast",
    "history",
    "init",
    "list_models",
    "project",
    "promote",
    "report",
    "rollback",
    "run",
    "select",
    "show",
    "spei",
    "train",
    "tune",
    "ui",
]
__version__ = "0.3.0"
_MODULES = dict.fromkeys(("history", "list_models", "promote", "rollback", "show"), "registry")

# MLflow reads these when it is imported.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")


def __getattr__(name: str) -> Any:
    """Steps load on first use, so that importing the package imports no heavy library."""
    if name in __all__:
        return getattr(importlib.import_module(f"aridcast.steps.{_MODULES.get(name, name)}"), name)
    raise AttributeError(f"module 'aridcast' has no attribute {name!r}")
