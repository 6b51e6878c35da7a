"""Reading back what the steps found, for a report."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from mlflow.entities import Run

from aridcast.errors import NoModelError
from aridcast.reporting.tables import read_csv
from aridcast.tracking.artefacts import load_artefact
from aridcast.tracking.provenance import FORMAT
from aridcast.tracking.queries import finished_trainings
from aridcast.tracking.registry import Registered
from aridcast.tracking.runs import EVALUATION, KIND, MODEL_URI, MODEL_VERSION
from aridcast.tracking.search import search_runs
from aridcast.tracking.store import Experiment

# Earlier projections lack the bands that a report shows.
FIRST_REPORTED_PROJECTION = 3


@dataclass
class Results:
    """Of the champion or, if the last selection found no model, of that selection."""

    experiment: Experiment
    train_run: str
    status: list[str]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    findings: dict[str, list[str]] = field(default_factory=dict)
    pngs: dict[str, bytes] = field(default_factory=dict)
    model_uri: str | None = None
    project_run: str | None = None

    def add(self, run_id: str, step: str, only: tuple[str, ...] = ("",)) -> None:
        """The run's files whose names start with one of ``only``."""
        for artefact in self.experiment.client.list_artifacts(run_id):
            path = Path(artefact.path)
            if not artefact.path.startswith(only):
                continue
            if path.suffix == ".csv":
                self.tables[path.stem] = load_artefact(self.experiment, run_id, path.name, read_csv)
            elif path.suffix == ".png":
                self.pngs[path.stem] = load_artefact(
                    self.experiment, run_id, path.name, Path.read_bytes
                )
            elif path.name == "findings.txt":
                text = load_artefact(self.experiment, run_id, path.name, Path.read_bytes).decode()
                self.findings[step] = text.split("\n\n")


def latest_results(experiment: Experiment) -> Results:
    selections = search_runs(experiment, {KIND: "select"}, "FINISHED")
    if not selections:
        raise NoModelError(
            f"There is nothing to report before `aridcast select {experiment.name}`."
        )
    champion, newest = Registered.of(experiment).champion, selections[0]
    own = [run for run in selections if run.data.tags.get(MODEL_VERSION) == str(champion)]
    shown = own[0] if own and MODEL_VERSION in newest.data.tags else newest
    trainings = [
        t for t in finished_trainings(experiment) if t.evaluation == shown.data.tags[EVALUATION]
    ]
    if not trainings:
        raise NoModelError(
            "The train runs behind this selection were deleted. Run the study again."
        )

    results = Results(experiment, trainings[0].run_id, _status(champion, shown, newest))
    results.add(trainings[0].run_id, "train", ("optimizer",))
    results.add(shown.info.run_id, "select")
    board = results.tables["leaderboard"]
    results.add(board.run_id[board.selected.idxmax()], "candidate", ("scores", "by_lead"))
    if shown in own[:1]:
        results.model_uri = f"models:/{experiment.name}/{champion}"
        for step in ("forecast", "project"):
            for run in search_runs(
                experiment, {KIND: step, MODEL_URI: results.model_uri}, "FINISHED"
            )[:1]:
                if step == "forecast" or int(run.data.tags[FORMAT]) >= FIRST_REPORTED_PROJECTION:
                    results.add(run.info.run_id, step)
                    results.project_run = run.info.run_id if step == "project" else None
    return results


def _status(champion: int | None, shown: Run, newest: Run) -> list[str]:
    if shown.data.tags.get(MODEL_VERSION) != str(champion):
        return [
            f"The champion is still version {champion}." if champion else "There is no champion."
        ]
    later = (
        f"A later selection made version {newest.data.tags[MODEL_VERSION]}, which is not in use."
    )
    return [f"It is version {champion}, the champion.", *[later] * (shown is not newest)]
