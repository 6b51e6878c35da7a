"""What one registered version holds. Reading it needs neither MLflow nor a Keras backend."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from aridcast.data.panel import Panel
from aridcast.models.forecaster import Forecaster
from aridcast.models.forecaster_files import (
    FORMAT_VERSION,
    check_format,
    load_forecaster,
    save_forecaster,
)


@dataclass(frozen=True, eq=False)
class SavedModel:
    """``outlook`` serves short leads and ``projection`` the decades; they may be one object.

    ``projection`` is None where no network passed the policy.
    """

    outlook: Forecaster
    projection: Forecaster | None
    history: Panel
    study: dict[str, Any]

    def save(self, folder: Path) -> None:
        save_forecaster(self.outlook, folder / "outlook")
        projection = "outlook" if self.projection is self.outlook else None
        if self.projection and not projection:
            projection = "projection"
            save_forecaster(self.projection, folder / projection)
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
        loaded = {name: load_forecaster(folder / name) for name in {outlook, projection} if name}
        history = Panel.load(folder / "history.npz")
        return cls(loaded[outlook], loaded.get(projection), history, description["study"])
