"""A whole study: train, select, forecast, project, report."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from aridcast.data.sources import Data, is_given
from aridcast.errors import InputError, NoModelError, NothingToProjectError
from aridcast.executor import keeping_workers
from aridcast.projection.drought import obstacle
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.rollouts import check_device
from aridcast.projection.tables import PROJECTION_TABLES
from aridcast.reporting.out_folder import remove_model_tables
from aridcast.reporting.summaries import closing_summary
from aridcast.settings import Study
from aridcast.steps.forecast import FORECAST_SETTINGS, FORECAST_TABLES, ForecastResult, forecast
from aridcast.steps.project import PROJECTION_SETTINGS, ProjectResult, project
from aridcast.steps.report import ReportResult, report
from aridcast.steps.select import SelectResult, select
from aridcast.steps.train import execute
from aridcast.steps.training_run import TrainResult, prepare
from aridcast.study_files import READING_SETTINGS, FilePath, Overrides
from aridcast.training.plan import Plan

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class RunResult:
    """``forecast`` is None for a study without a horizon, ``projected`` without a model for it."""

    trained: TrainResult
    selected: SelectResult
    forecast: ForecastResult | None
    projected: ProjectResult | None
    report: ReportResult


def run(
    study: FilePath,
    data: Data = None,
    *,
    set: Overrides = None,
    name: str | None = None,
    out: FilePath | None = None,
) -> RunResult:
    """Run the steps in turn. Raises NoModelError where no model passes the policy."""
    plan, name = prepare(study, data, set, name, out)
    # Refuse what cannot be projected before the training, not after it.
    hindrance = obstacle(name, plan.panel) if plan.study.drought else None
    if hindrance and plan.study.scenarios:
        raise InputError(hindrance)
    if not hindrance:
        ProjectionPlan.of(plan.study, plan.panel)
    check_device(plan.study)
    with keeping_workers(plan.study.jobs):
        return _run(plan, name, data, out)


def _run(plan: Plan, name: str, data: Data, out: FilePath | None) -> RunResult:
    study, trained = plan.study, execute(plan, name, out)
    selected = select(
        name, set={"policy": study.policy, **study.compute}, evaluation=trained.evaluation, out=out
    )
    champion = _Champion(name, study, None if selected.champion == selected.version else data, out)
    try:
        outlook = (
            champion.step(forecast, FORECAST_SETTINGS, FORECAST_TABLES) if study.horizon else None
        )
        projected = champion.step(project, PROJECTION_SETTINGS, PROJECTION_TABLES)
    except NoModelError:
        report(name, set=study.compute, out=out)
        raise
    log.info("%s", closing_summary(selected.leaderboard))
    reported = report(name, set=study.compute, out=out)
    return RunResult(trained, selected, outlook, projected, reported)


@dataclass(frozen=True, eq=False)
class _Champion:
    """It may come from an earlier training, so it is given this study's settings and ``data``."""

    name: str
    study: Study
    data: Data
    out: FilePath | None

    def step(
        self, step: Callable[..., _Result], own: Sequence[str], tables: Sequence[str]
    ) -> _Result | None:
        """None, with the reason logged, where the champion cannot do it."""
        settings = self.study.model_dump(
            include={*own, *(READING_SETTINGS if is_given(self.data) else ())}
        )
        try:
            return step(self.name, self.data, set=settings | self.study.compute, out=self.out)
        except (NothingToProjectError, InputError) as error:
            if isinstance(error, InputError) and not is_given(self.data):
                raise
            log.warning("\nSkipped %s. %s", step.__name__, error)
            remove_model_tables(tables, self.out)
            return None
