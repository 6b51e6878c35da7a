"""A SavedModel as an MLflow pyfunc: recent months in, the next month out."""

import tempfile
from pathlib import Path

import mlflow
import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.models.chains import Start
from aridcast.models.prediction import predict
from aridcast.models.saved_model import SavedModel
from aridcast.records import load_recent
from aridcast.report.tables import labelled
from aridcast.settings import Study
from aridcast.tracking.provenance import library_versions

# Where MLflow puts the folder that it is given as ``data_path``.
DATA_FOLDER = Path("data", "aridcast")


def save(model: SavedModel, folder: Path) -> None:
    # aridcast itself is left out: an index has no such package, or a stranger's.
    requirements = [f"{name}=={version}" for name, version in library_versions().items()]
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, DATA_FOLDER.name)
        model.save(data)
        mlflow.pyfunc.save_model(
            str(folder), loader_module=__name__, data_path=str(data), pip_requirements=requirements
        )


class NextMonth:
    def __init__(self, model: SavedModel) -> None:
        self._model = model

    def predict(self, model_input: pd.DataFrame) -> pd.DataFrame:
        """Takes a table like the training data; gives each region's next month."""
        model = self._model
        study = Study.model_validate(model.study | {"regions": None})
        recent = load_recent(model_input, study, model.history, model.outlook.recipe.window)
        starts = [
            Start.in_usual_weather(region, series, np.array([series.end]), steps=1)
            for region, series in recent.series.items()
        ]
        table = pd.DataFrame(
            {
                "date": as_dates(np.concatenate([start.origins for start in starts])),
                "region": list(recent.series),
                "mean": np.concatenate(predict(model.outlook, starts))[:, 0],
            }
        )
        return labelled(table, simulated=recent.simulated)


def _load_pyfunc(data_path: str) -> NextMonth:
    """MLflow calls this by name."""
    return NextMonth(SavedModel.load(Path(data_path)))
