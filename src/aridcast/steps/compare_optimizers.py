"""Train one architecture with each optimizer, at default and at tuned rates."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from aridcast.data.sources import Data
from aridcast.errors import InputError, NoModelError
from aridcast.models.chains import Start
from aridcast.models.prediction import predict
from aridcast.models.recipe import Recipe
from aridcast.reporting import comparison, comparison_figures
from aridcast.reporting.out_folder import write_files, write_tables
from aridcast.reporting.pictures import picture_files
from aridcast.reporting.tables import labelled
from aridcast.settings import OPTIMIZERS
from aridcast.steps.training_run import TrainingRun, TrainResult, prepare, training_run
from aridcast.study_files import FilePath, Overrides
from aridcast.tracking.tuning_runs import log_trial
from aridcast.training.candidate import Candidate
from aridcast.training.contest import fitted
from aridcast.training.dispatch import Dispatcher, dispatcher
from aridcast.training.plan import Plan
from aridcast.tuning.optimizers import rate_search, recipe_for

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class ComparisonResult:
    """Each table is the CSV file of the same name."""

    trained: TrainResult
    optimizers: pd.DataFrame
    optimizer_statistics: pd.DataFrame
    optimizer_free_run: pd.DataFrame | None = None


def compare_optimizers(
    study: FilePath,
    data: Data = None,
    *,
    set: Overrides = None,
    name: str | None = None,
    seeds: int = 3,
    trials: int = 8,
    out: FilePath | None = None,
) -> ComparisonResult:
    """Compare on the study's first architecture. ``trials`` tune each rate; 0 tunes none."""
    if not (1 <= seeds <= 20 and 0 <= trials <= 200):
        raise InputError(f"seeds is 1 to 20, and trials 0 to 200; got {seeds} and {trials}.")
    return compare(*prepare(study, data, set, name, out), seeds, trials, out)


def compare(
    plan: Plan, name: str, seeds: int, trials: int, out: FilePath | None
) -> ComparisonResult:
    optimizers = list(dict.fromkeys(plan.study.comparison.optimizers or OPTIMIZERS))
    with (
        training_run(plan, name, "compare-optimizers") as training,
        dispatcher(plan.study, most=len(optimizers) * seeds) as pool,
    ):
        log.info(
            "Comparing optimizers on %s, the first of the architectures.",
            plan.study.architectures[0],
        )
        recipes = [Recipe.of(*named) for named in plan.linear_models.items()]
        recipes += [recipe_for(plan, optimizer, seeds) for optimizer in optimizers]
        for optimizer in optimizers if trials else ():
            if rate := _tuned_rate(training, pool, optimizer, trials):
                recipes.append(recipe_for(plan, optimizer, seeds, rate))
        candidates = []
        for candidate in fitted(plan, pool, recipes, training.earlier.results):
            training.log(candidate, of=len(recipes), nested=True)
            candidates.append(candidate)
        candidates.sort(key=lambda candidate: recipes.index(candidate.recipe))

        tests, panel, figures = comparison.first_seed_tests(candidates), plan.panel, {}
        tables = {
            "optimizers": comparison.error_table(candidates),
            "optimizer_statistics": comparison.statistics_table(tests),
        }
        if tests:
            figures["optimizer_scatter"] = comparison_figures.scatter_figure(tests, panel.label)
            figures["optimizer_distributions"] = comparison_figures.distribution_figure(
                tests, panel.label
            )
        if tests and plan.study.comparison.free_run_years:
            free_run = _free_run(plan, pool, [c for c in candidates if c.recipe.name in tests])
            tables["optimizer_free_run"] = free_run
            figures["optimizer_free_run"] = comparison_figures.free_run_figure(free_run, panel)
        tables = {key: labelled(table, simulated=panel.simulated) for key, table in tables.items()}
        training.run.log_tables(tables)
        training.run.log_files(pictures := picture_files(figures))
        trained = training.finish()
    has_free_run = "optimizer_free_run" in tables
    log.info(
        "%s",
        comparison.comparison_summary(
            tables["optimizers"], plan.study.leads, free_run=has_free_run
        ),
    )
    write_tables(tables | {"scores": trained.scores}, out)
    write_files(pictures, out)
    return ComparisonResult(trained, **tables)


def _tuned_rate(
    training: TrainingRun, pool: Dispatcher, optimizer: str, count: int
) -> float | None:
    """None where every rate diverged."""
    search, rate = rate_search(training.plan, optimizer), None
    while left := count - len(search.trials):
        for trial in search.run_round(pool, left):
            log_trial(training.recorder, training.run, trial)
    with suppress(NoModelError):
        rate = search.best.settings["learning_rate"]
    log.info("The best of %d rates for %s: %s", count, optimizer, f"{rate:.3g}" if rate else "none")
    return rate


def _free_run(plan: Plan, pool: Dispatcher, candidates: Sequence[Candidate]) -> pd.DataFrame:
    starts = Start.after(plan.panel, 12 * plan.study.comparison.free_run_years)
    tasks = [pool.pool.submit(predict, candidate.forecaster, starts) for candidate in candidates]
    tables = (
        comparison.free_run_table(candidate, starts, task.result())
        for candidate, task in zip(candidates, tasks, strict=True)
    )
    return pd.concat(tables, ignore_index=True)
