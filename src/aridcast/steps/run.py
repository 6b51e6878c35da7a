"""A whole study: train, select, forecast, project."""

import logging
from dataclasses import dataclass

from aridcast.data.sources import Data
from aridcast.projection.plan import ProjectionPlan
from aridcast.report.out_folder import remove_model_tables
from aridcast.steps.forecast import FORECAST_SETTINGS, ForecastResult, forecast
from aridcast.steps.project import PROJECTION_SETTINGS, PROJECTION_TABLES, ProjectResult, project
from aridcast.steps.select import SelectResult, select
from aridcast.steps.train import execute
from aridcast.steps.training_run import TrainResult, prepare
from aridcast.study_files import FilePath, Overrides

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class RunResult:
    """``forecast`` is None for a study without a horizon, ``projected`` without a model for it."""

    trained: TrainResult
    selected: SelectResult
    forecast: ForecastResult | None
    projected: ProjectResult | None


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
    if not plan.study.drought:
        ProjectionPlan.of(plan.study, plan.panel)
    trained = execute(plan, name, out)
    selected = select(
        name, set={"policy": plan.study.policy}, evaluation=trained.evaluation, out=out
    )

    # The champion may come from an earlier training, with other settings for these steps.
    outlook, projected = None, None
    if plan.study.horizon:
        outlook = forecast(name, set=plan.study.model_dump(include={*FORECAST_SETTINGS}), out=out)
    if selected.projection_model:
        projected = project(
            name, set=plan.study.model_dump(include={*PROJECTION_SETTINGS}), out=out
        )
    elif not plan.study.drought:
        log.warning("\nNothing was projected. %s", selected.findings[-1])
        remove_model_tables(PROJECTION_TABLES, out)
    return RunResult(trained, selected, outlook, projected)
