"""What one registered version holds. Reading it needs neither MLflow nor a Keras backend."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.models.forecaster import Forecaster

FORMAT_VERSION = 1


def check_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{what} has format version {version}, and this aridcast reads up to "
            f"{FORMAT_VERSION}. Upgrade aridcast."
        )


@dataclass(frozen=True, eq=False)
class SavedModel:
    """``outlook`` serves short leads and ``projection`` the decades; they may be one object."""

    outlook: Forecaster
    projection: Forecaster
    history: Panel
    study: dict[str, Any]

    def save(self, folder: Path) -> None:
        self.outlook.save(folder / "outlook")
        projection = "outlook" if self.projection is self.outlook else "projection"
        if projection != "outlook":
            self.projection.save(folder / projection)
        self.history.save(folder / "history.npz")
        description = {
            "format_version": FORMAT_VERSION,
            "outlook": "outlook",
            "projection": projection,
            "study": self.study,
        }
        (folder / "model.json").write_text(json.dumps(description, indent=1), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        description = json.loads((folder / "model.json").read_bytes())
        check_format(description["format_version"], "The model")
        outlook, projection = description["outlook"], description["projection"]
        loaded = {name: Forecaster.load(folder / name) for name in {outlook, projection}}
        history = Panel.load(folder / "history.npz")
        return cls(loaded[outlook], loaded[projection], history, description["study"])
