"""Reading back the files that runs hold."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pandas as pd

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.models.forecaster import Forecaster
from aridcast.models.forecaster_files import load_forecaster
from aridcast.reporting.tables import read_csv
from aridcast.settings import Study
from aridcast.study_files import load_study
from aridcast.tracking.connection import is_unreachable
from aridcast.tracking.runs import STUDY_FILE
from aridcast.tracking.store import Experiment
from aridcast.tracking.training_runs import (
    FORECASTER_FOLDER,
    PANEL_FILE,
)

_Loaded = TypeVar("_Loaded")


def stored_study(experiment: Experiment, train_run: str) -> Study:
    return load_artefact(experiment, train_run, STUDY_FILE, load_study)


def stored_panel(experiment: Experiment, train_run: str) -> Panel:
    return load_artefact(experiment, train_run, PANEL_FILE, Panel.load)


def stored_forecaster(experiment: Experiment, candidate_run: str) -> Forecaster:
    return load_artefact(experiment, candidate_run, FORECASTER_FOLDER, load_forecaster)


def stored_test_predictions(experiment: Experiment, candidate_run: str) -> pd.DataFrame:
    return load_artefact(experiment, candidate_run, "test_predictions.csv", read_csv)


def stored_cv_predictions(experiment: Experiment, candidate_run: str) -> pd.DataFrame:
    table = load_artefact(experiment, candidate_run, "predictions.csv", read_csv)
    return table[table.period == "cv"].sort_values(["region", "date"], ignore_index=True)


def load_artefact(
    experiment: Experiment, run_id: str, artefact: str, read: Callable[[Path], _Loaded]
) -> _Loaded:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return read(Path(experiment.client.download_artifacts(run_id, artefact, folder)))
        except OSError as error:
            if is_unreachable(error):
                raise
            raise InputError(f"Cannot read {artefact} of run {run_id}: {error}") from None
