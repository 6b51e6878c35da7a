"""A saved model's projection. Nothing here needs MLflow."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

import pandas as pd

from aridcast.data.panel import Panel
from aridcast.errors import NothingToProjectError
from aridcast.models.forecaster import Forecaster
from aridcast.models.saved_model import SavedModel
from aridcast.projection.drought import drought_ensembles, obstacle
from aridcast.projection.ensemble import Ensemble
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.rollouts import check_device, most_chunks, rollouts
from aridcast.projection.tables import projection_tables
from aridcast.projection.vegetation import observed_tables, vegetation_ensembles
from aridcast.settings import Study


@dataclass(frozen=True, eq=False)
class Projector:
    """A drought projection has no ``network``."""

    plan: ProjectionPlan
    network: Forecaster | None

    @classmethod
    def of(cls, model: SavedModel, name: str, study: Study, history: Panel) -> Self:
        if study.drought and (reason := obstacle(name, history)):
            raise NothingToProjectError(reason)
        if study.drought:
            check_device(study)
        elif model.projection is None:
            raise NothingToProjectError(
                f"The champion of '{name}' has no projection model: no network was both stable and "
                "able to follow the weather of held-out years. See the leaderboard's hindcast "
                "columns."
            )
        return cls(ProjectionPlan.of(study, history), model.projection)

    @property
    def title(self) -> str:
        return self.network.recipe.name if self.network else self.plan.history.index_name

    def run(self, on_each: Callable[[Ensemble], None]) -> dict[str, pd.DataFrame]:
        plan, ensembles, record = self.plan, [], {}
        with ExitStack() as stack:
            if self.network and plan.observed:
                running = stack.enter_context(rollouts(plan.study, most_chunks(plan)))
                regions = vegetation_ensembles(plan, plan.observed, self.network, running)
                record = observed_tables(plan, plan.observed)
            else:
                regions = drought_ensembles(plan)
            for own in regions:
                for ensemble in own:
                    on_each(ensemble)
                ensembles += own
        return projection_tables(plan, ensembles, record)
