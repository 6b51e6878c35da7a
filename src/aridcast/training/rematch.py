"""One model's recipe on another model's folds, so that their scores can be compared."""

from dataclasses import replace

import numpy as np

from aridcast.models.recipe import BALANCE
from aridcast.models.saved_model import SavedModel
from aridcast.settings import Study
from aridcast.training.plan import Plan


def is_same_recipe(one: SavedModel, other: SavedModel) -> bool:
    """If so, they would score the same on any folds."""
    first, second = (
        (model.outlook.recipe, Study(**model.study).fitting, model.history.variables)
        for model in (one, other)
    )
    return first == second


def rematch_plan(guest: SavedModel, host: SavedModel) -> Plan | None:
    """The guest's way of fitting, on the host's data and folds. None if it cannot run on those.

    It has those of its drivers that the host's data have.
    """
    plan, recipe = Plan.of(Study(**host.study), host.history), guest.outlook.recipe
    panel, needs_balance = plan.panel, any(m.transform == BALANCE for m in recipe.shares)
    if recipe.window > plan.study.cv.lead_in or (needs_balance and not panel.index_fit):
        return None
    kept = np.isin(panel.variables, [*guest.history.variables, "balance"])
    panel = replace(
        panel,
        variables=tuple(np.compress(kept, panel.variables).tolist()),
        series={region: series.columns(kept) for region, series in panel.series.items()},
    )
    own = Study(**guest.study)
    settings = {section: getattr(own, section) for section in own.fitting}
    return replace(plan, study=plan.study.model_copy(update=settings), panel=panel)
