"""A whole study: train, select, project."""

from dataclasses import dataclass

from aridcast.data.sources import Data
from aridcast.projection.plan import ProjectionPlan
from aridcast.steps.project import PROJECTION_SETTINGS, ProjectResult, project
from aridcast.steps.select import SelectResult, select
from aridcast.steps.train import TrainResult, execute, prepare
from aridcast.study_files import FilePath, Overrides


@dataclass(frozen=True, eq=False)
class RunResult:
    trained: TrainResult
    selected: SelectResult
    projected: ProjectResult


def run(
    study: FilePath,
    data: Data = None,
    *,
    set: Overrides = None,
    name: str | None = None,
    out: FilePath | None = None,
) -> RunResult:
    """Run the three steps in turn. Raises NoModelError where no model passes the policy."""
    plan, name = prepare(study, data, set, name, out)
    # Refuse what cannot be projected before the training, not after it.
    ProjectionPlan.of(plan.study, plan.panel)
    trained = execute(plan, name, out)
    selected = select(
        name, set={"policy": plan.study.policy}, evaluation=trained.evaluation, out=out
    )
    # The champion may come from an earlier training, with other projection settings.
    settings = plan.study.model_dump(include={*PROJECTION_SETTINGS})
    return RunResult(trained, selected, project(name, set=settings, out=out))
