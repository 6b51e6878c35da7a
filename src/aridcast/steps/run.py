"""A whole study: train, select, forecast, project."""

import logging
from dataclasses import dataclass

from aridcast.data.sources import Data
from aridcast.errors import InputError
from aridcast.projection.drought import obstacle
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.rollouts import check_device
from aridcast.projection.tables import PROJECTION_TABLES
from aridcast.report.out_folder import remove_model_tables
from aridcast.steps.forecast import FORECAST_SETTINGS, ForecastResult, forecast
from aridcast.steps.project import PROJECTION_SETTINGS, ProjectResult, project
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
    hindrance = obstacle(name, plan.panel) if plan.study.drought else None
    if hindrance and plan.study.scenarios:
        raise InputError(hindrance)
    if not hindrance:
        ProjectionPlan.of(plan.study, plan.panel)
    check_device(plan.study)
    trained = execute(plan, name, out)
    selected = select(
        name, set={"policy": plan.study.policy}, evaluation=trained.evaluation, out=out
    )

    # The champion may come from an earlier training, with other settings for these steps.
    outlook, projected = None, None
    if plan.study.horizon:
        outlook = forecast(name, set=plan.study.model_dump(include={*FORECAST_SETTINGS}), out=out)
    if selected.projection_model or (plan.study.drought and not hindrance):
        projected = project(
            name, set=plan.study.model_dump(include={*PROJECTION_SETTINGS}), out=out
        )
    else:
        log.warning("\nNothing was projected. %s", hindrance or selected.findings[-1])
        remove_model_tables(PROJECTION_TABLES, out)
    return RunResult(trained, selected, outlook, projected)
