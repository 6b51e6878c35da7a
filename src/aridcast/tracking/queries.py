"""Reading back what ``train`` wrote: the evaluations, and the candidates that compete in one."""

import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pandas as pd
from mlflow.entities import Run
from mlflow.utils.mlflow_tags import MLFLOW_PARENT_RUN_ID

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.models.forecaster import Forecaster
from aridcast.models.forecaster_files import check_format, load_forecaster
from aridcast.report.tables import read_csv
from aridcast.selection.ranking import Entry
from aridcast.settings import Study
from aridcast.study_files import load_study
from aridcast.tracking.provenance import DATA_HASH, FORMAT
from aridcast.tracking.runs import EVALUATION, FAILURE, KIND, STUDY_FILE
from aridcast.tracking.store import Experiment
from aridcast.tracking.training_runs import (
    FIT_COUNT,
    FORECASTER_FOLDER,
    MODEL,
    PANEL_FILE,
    TRAIN_RUN,
)

PAGE_SIZE = 1000
_Loaded = TypeVar("_Loaded")


@dataclass(frozen=True)
class Training:
    """A ``train`` run that finished."""

    run_id: str
    evaluation: str
    data_hash: str


@dataclass(frozen=True)
class Ignored:
    model: str
    run_id: str
    reason: str


def finished_trainings(experiment: Experiment) -> list[Training]:
    """Newest first."""
    runs = [
        run for run in search_runs(experiment, {KIND: "train"}) if run.info.status == "FINISHED"
    ]
    for run in runs:
        check_format(int(run.data.tags[FORMAT]), f"Run {run.info.run_id}")
    return [Training(r.info.run_id, r.data.tags[EVALUATION], r.data.tags[DATA_HASH]) for r in runs]


def candidates(experiment: Experiment, evaluation: str) -> tuple[list[Entry], list[Ignored]]:
    """The newest complete run of each model in an evaluation, and why the others do not count.

    Within one training, a seed ensemble comes before its first seed.
    """
    runs = search_runs(experiment, {EVALUATION: evaluation})
    finished = {run.info.run_id for run in runs if run.info.status == "FINISHED"}
    finished_fits = Counter(
        run.data.tags.get(MLFLOW_PARENT_RUN_ID) for run in runs if run.info.run_id in finished
    )
    entries: dict[str, Entry] = {}
    ignored = []
    # By their train runs: a candidate's own start is read off a worker's clock.
    age = {run.info.run_id: position for position, run in enumerate(runs)}
    summaries = [run for run in runs if run.data.tags[KIND] == "candidate"]

    def precedence(run: Run) -> tuple[int, float]:
        return age.get(run.data.tags[TRAIN_RUN], len(runs)), -run.data.metrics.get("members", 1)

    for run in sorted(summaries, key=precedence):
        run_id, tags = run.info.run_id, run.data.tags
        model = tags[MODEL]
        if run_id not in finished:
            reason = f"its run is {run.info.status}: {tags.get(FAILURE, 'it did not finish')}"
        elif finished_fits[run_id] < int(tags[FIT_COUNT]):
            reason = f"incomplete: {finished_fits[run_id]} of its {tags[FIT_COUNT]} fits remain"
        elif tags[TRAIN_RUN] not in finished:
            reason = "incomplete: its train run did not finish, or was deleted"
        elif model in entries:
            reason = f"superseded by run {entries[model].run_id}"
        else:
            entries[model] = Entry(model, run_id, run.data.metrics)
            continue
        ignored.append(Ignored(model, run_id, reason))
    return list(entries.values()), ignored


def record_verdicts(experiment: Experiment, reasons: Mapping[str, str]) -> None:
    for run_id, reason in reasons.items():
        experiment.client.set_tag(run_id, "aridcast.verdict", reason, synchronous=True)


def study_of_candidate(experiment: Experiment, candidate_run: str) -> Study:
    return stored_study(experiment, experiment.client.get_run(candidate_run).data.tags[TRAIN_RUN])


def stored_study(experiment: Experiment, train_run: str) -> Study:
    return _load(experiment, train_run, STUDY_FILE, load_study)


def stored_panel(experiment: Experiment, train_run: str) -> Panel:
    return _load(experiment, train_run, PANEL_FILE, Panel.load)


def stored_forecaster(experiment: Experiment, candidate_run: str) -> Forecaster:
    return _load(experiment, candidate_run, FORECASTER_FOLDER, load_forecaster)


def stored_test_predictions(experiment: Experiment, candidate_run: str) -> pd.DataFrame:
    return _load(experiment, candidate_run, "test_predictions.csv", read_csv)


def stored_cv_predictions(experiment: Experiment, candidate_run: str) -> pd.DataFrame:
    table = _load(experiment, candidate_run, "predictions.csv", read_csv)
    return table[table.period == "cv"].sort_values(["region", "date"], ignore_index=True)


def _load(
    experiment: Experiment, run_id: str, artefact: str, read: Callable[[Path], _Loaded]
) -> _Loaded:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return read(Path(experiment.client.download_artifacts(run_id, artefact, folder)))
        except OSError as error:
            raise InputError(f"Cannot read {artefact} of run {run_id}: {error}") from None


def search_runs(experiment: Experiment, tags: Mapping[str, str]) -> list[Run]:
    """All matches, newest first. The values must be our own words or ids: filters cannot escape."""
    query = " and ".join(f"tags.`{key}` = '{value}'" for key, value in tags.items())
    runs: list[Run] = []
    token = None
    while True:
        page = experiment.client.search_runs(
            [experiment.id], query, max_results=PAGE_SIZE, page_token=token
        )
        runs += page
        if not (token := page.token):
            return runs
