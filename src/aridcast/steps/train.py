"""Fit and cross-validate every model of a study."""

from aridcast.data.sources import Data
from aridcast.reporting.out_folder import write_tables
from aridcast.steps.training_run import TrainResult, prepare, training_run
from aridcast.study_files import FilePath, Overrides
from aridcast.training.contest import candidate_count, candidates
from aridcast.training.plan import Plan


def train(
    study: FilePath,
    data: Data = None,
    *,
    set: Overrides = None,
    name: str | None = None,
    out: FilePath | None = None,
) -> TrainResult:
    """Fit every architecture on every fold, and log each fit to the experiment ``name``."""
    return execute(*prepare(study, data, set, name, out), out)


def execute(plan: Plan, name: str, out: FilePath | None) -> TrainResult:
    if plan.study.comparison.optimizers:
        # Imported on use, since Optuna and Matplotlib take a second to load.
        from aridcast.steps.compare_optimizers import compare

        return compare(plan, name, seeds=1, trials=0, out=out).trained
    with (
        training_run(plan, name) as training,
        candidates(plan, training.earlier.results) as finished,
    ):
        count = candidate_count(plan)
        for candidate in finished:
            training.log(candidate, of=count)
        trained = training.finish()
    write_tables({"scores": trained.scores}, out)
    return trained
