"""What each step found, in plain words."""

import pandas as pd

from aridcast.data.months import span_label
from aridcast.models.recipe import BALANCE, BASELINES
from aridcast.reporting.data_summary import split_summary
from aridcast.reporting.tables import SIMULATED_NOTE, as_text
from aridcast.training.plan import Plan

BEST_FEW = 3


def plan_summary(plan: Plan) -> str:
    panel = plan.panel
    inputs = ["its own past", *plan.study.drivers]
    if any(member.transform == BALANCE for member in plan.linear_models.values()):
        inputs.insert(1, "the water balance")
    lines = [
        f"{panel.index_name} from {', '.join(inputs)}; "
        f"{len(panel.series)} region(s), {span_label(panel.span)}.",
        split_summary(plan.folds),
    ]
    return "\n".join([*lines, SIMULATED_NOTE] if panel.simulated else lines)


def leaderboard_summary(leaderboard: pd.DataFrame, *, simulated: bool) -> str:
    text = f"\n{as_text(leaderboard.loc[:, :'test_r2'])}\n"
    return f"{text}\n{SIMULATED_NOTE}" if simulated else text


def closing_summary(leaderboard: pd.DataFrame) -> str:
    """The best few, the selected one and the best baseline."""
    baselines = leaderboard.model.isin(BASELINES)
    shown = (
        (leaderboard.index < BEST_FEW)
        | leaderboard.selected
        | (baselines & (baselines.cumsum() == 1))
    )
    return (
        f"\nThe best of {len(leaderboard)} models:\n{as_text(leaderboard.loc[shown, :'test_r2'])}"
    )
