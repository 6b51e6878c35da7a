"""A SavedModel as an MLflow pyfunc: recent months in, the forecast out."""

import tempfile
from pathlib import Path
from typing import Any

import mlflow
import numpy as np
import pandas as pd
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.protos.databricks_pb2 import INVALID_PARAMETER_VALUE
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import AnyType

from aridcast.data.columns import wanted_headers
from aridcast.data.months import as_dates
from aridcast.errors import InputError
from aridcast.models.chains import Start
from aridcast.models.forecaster_files import FORMAT_VERSION
from aridcast.models.prediction import predict, reproduces
from aridcast.models.saved_model import SavedModel
from aridcast.outlook.plan import make_outlook
from aridcast.outlook.rain_outlook import RainOutlook
from aridcast.records.recent import as_input, load_recent
from aridcast.reporting.tables import labelled
from aridcast.settings import LEADS, Study
from aridcast.tracking.provenance import REQUIREMENTS, library_versions

# Where MLflow puts the folder that it is given as ``data_path``.
DATA_FOLDER = Path("data", "aridcast")
OUTPUT = {"date": "datetime", "region": "string", "lead": "long"}
OUTPUT |= dict.fromkeys(("mean", "lower", "upper"), "double")


def save(model: SavedModel, folder: Path) -> None:
    # aridcast itself is left out: an index has no such package, or a stranger's.
    requirements = [f"{name}=={v}" for name, v in library_versions(REQUIREMENTS).items()]
    study = Study(**model.study)
    example = as_input(model.history, study, months=max(model.outlook.recipe.window, 12))
    # MLflow drops the columns that a signature lacks, so the training file's own are in it too.
    types: dict[str, Any] = dict.fromkeys(model.history.headers, AnyType())
    types |= {"date": AnyType(), "region": AnyType()} | dict.fromkeys(example.columns[2:], "double")
    described = Model(
        signature=ModelSignature(
            Schema([ColSpec(kind, name, required=False) for name, kind in types.items()]),
            Schema([ColSpec(kind, name) for name, kind in OUTPUT.items()]),
            ParamSchema([ParamSpec("horizon", "long", study.horizon or LEADS)]),
        ),
        metadata={"aridcast_format_version": FORMAT_VERSION},
    )
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, DATA_FOLDER.name)
        model.save(data)
        mlflow.pyfunc.save_model(
            str(folder),
            loader_module=__name__,
            data_path=str(data),
            mlflow_model=described,
            signature=described.signature,
            input_example=example,
            pip_requirements=requirements,
        )


def loading_fault(folder: Path) -> str:
    """Why a downloaded version cannot be trusted, or nothing. For a process that never saw it."""
    try:
        model = mlflow.pyfunc.load_model(str(folder)).get_raw_model()
        roles = {model.outlook, model.projection} - {None}
        if all(reproduces(forecaster, model.history) for forecaster in roles):
            return ""
    except Exception as error:
        return f"it does not load ({type(error).__name__}: {str(error)[:200]})"
    return "it does not reproduce the predictions that were stored with it"


class RefusedInputError(InputError, MlflowException):
    """MLflow's server passes on the message of its own errors alone."""


class ServedModel:
    def __init__(self, model: SavedModel) -> None:
        self._model = model
        study = Study.model_validate(model.study | {"regions": None})
        # The example's plain headers serve as well as those that the study names.
        plain = {"target": model.history.target}
        columns = {
            role: (*wanted_headers(role, study.columns), plain.get(role, role))
            for role, named in study.columns
            if named
        }
        self._study = study.model_copy(update={"columns": study.columns.model_copy(update=columns)})

    def get_raw_model(self) -> SavedModel:
        """MLflow calls this by name."""
        return self._model

    def predict(
        self, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> pd.DataFrame:
        """Takes a table like the training data; gives the rows of forecast.csv."""
        try:
            return self._forecast(model_input, (params or {}).get("horizon", self._study.horizon))
        except InputError as error:
            raise RefusedInputError(str(error), INVALID_PARAMETER_VALUE) from None

    def _forecast(self, table: pd.DataFrame, horizon: int | None) -> pd.DataFrame:
        if horizon is not None and not 1 <= horizon <= LEADS:
            raise InputError(f"The horizon is 1 to {LEADS} months; got {horizon}.")
        model, study = self._model, self._study.model_copy(update={"horizon": horizon})
        recent = load_recent(table, study, model.history, model.outlook.recipe.window)
        if model.outlook.backtest.by_lead:
            no_rain = RainOutlook({}, 1)
            tables = make_outlook(model.outlook, model.history, recent, no_rain, study, predict)
            return labelled(tables["forecast"], simulated=recent.simulated)
        # Format version 1 was tested one month ahead only.
        starts = Start.after(recent, 1)
        forecast = {
            "date": as_dates(np.concatenate([start.origins for start in starts])),
            "region": list(recent.series),
            "mean": np.concatenate(predict(model.outlook, starts))[:, 0],
        }
        return labelled(pd.DataFrame(forecast), simulated=recent.simulated)


def _load_pyfunc(data_path: str) -> ServedModel:
    """MLflow calls this by name."""
    return ServedModel(SavedModel.load(Path(data_path)))
