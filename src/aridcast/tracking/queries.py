"""Reading back what ``train`` wrote: the evaluations, and the candidates that compete in one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlflow.entities import Run
from mlflow.utils.mlflow_tags import MLFLOW_PARENT_RUN_ID

from aridcast.models.forecaster_files import check_format
from aridcast.selection.ranking import Entry
from aridcast.tracking.connection import overwrite
from aridcast.tracking.owners import FAILURE
from aridcast.tracking.provenance import DATA_HASH, FORMAT
from aridcast.tracking.runs import EVALUATION, KIND
from aridcast.tracking.search import search_runs
from aridcast.tracking.store import Experiment
from aridcast.tracking.training_runs import (
    FIT_COUNT,
    MODEL,
    REUSED_BY,
    TRAIN_RUN,
)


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
    runs = search_runs(experiment, {KIND: "train"}, "FINISHED")
    for run in runs:
        check_format(int(run.data.tags[FORMAT]), f"Run {run.info.run_id}")
    return [Training(r.info.run_id, r.data.tags[EVALUATION], r.data.tags[DATA_HASH]) for r in runs]


def candidates(experiment: Experiment, evaluation: str) -> tuple[list[Entry], list[Ignored]]:
    """The newest complete run of each model in an evaluation, and why the others do not count.

    Within one training, a seed ensemble comes before its first seed.
    """
    runs = search_runs(experiment, {EVALUATION: evaluation})
    incomplete = incomplete_candidates(runs)
    # By their train runs: a candidate's own start is read off a worker's clock.
    age = {run.info.run_id: n for n, run in enumerate(runs) if run.info.status == "FINISHED"}

    def training_of(run: Run) -> str | None:
        later = (key.removeprefix(REUSED_BY) for key in run.data.tags if key.startswith(REUSED_BY))
        return min(
            age.keys() & {run.data.tags[TRAIN_RUN], *later}, key=age.__getitem__, default=None
        )

    def precedence(run: Run) -> tuple[int, float]:
        return age.get(training_of(run), len(runs)), -run.data.metrics.get("members", 1)

    entries: dict[str, Entry] = {}
    ignored = []
    for run in sorted((r for r in runs if r.data.tags[KIND] == "candidate"), key=precedence):
        run_id, model, training = run.info.run_id, run.data.tags[MODEL], training_of(run)
        if run_id in incomplete:
            reason = incomplete[run_id]
        elif training is None:
            reason = "incomplete: its train run did not finish, or was deleted"
        elif model in entries:
            reason = f"superseded by run {entries[model].run_id}"
        else:
            entries[model] = Entry(model, run_id, run.data.metrics, training)
            continue
        ignored.append(Ignored(model, run_id, reason))
    return list(entries.values()), ignored


def incomplete_candidates(runs: Sequence[Run]) -> dict[str, str]:
    """Why each is so, by run id. ``runs`` also holds the candidates' fits."""
    finished = (run for run in runs if run.info.status == "FINISHED")
    fits, reasons = Counter(run.data.tags.get(MLFLOW_PARENT_RUN_ID) for run in finished), {}
    for run in (run for run in runs if run.data.tags[KIND] == "candidate"):
        run_id, tags = run.info.run_id, run.data.tags
        if run.info.status != "FINISHED":
            reasons[run_id] = (
                f"its run is {run.info.status}: {tags.get(FAILURE, 'it did not finish')}"
            )
        elif fits[run_id] < int(tags[FIT_COUNT]):
            reasons[run_id] = f"incomplete: {fits[run_id]} of its {tags[FIT_COUNT]} fits remain"
    return reasons


def record_verdicts(experiment: Experiment, reasons: Mapping[str, str]) -> None:
    for run_id, reason in reasons.items():
        overwrite(experiment.client.set_tag, run_id, "aridcast.verdict", reason)
