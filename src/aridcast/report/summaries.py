"""What each step found, in plain words."""

import pandas as pd

from aridcast.data.months import span_label
from aridcast.models.recipe import BALANCE
from aridcast.report.tables import SIMULATED_NOTE, as_text
from aridcast.training.plan import Plan


def plan_summary(plan: Plan) -> str:
    panel, final = plan.panel, plan.folds[-1]
    inputs = ["its own past", *plan.study.drivers]
    if any(member.transform == BALANCE for member in plan.linear_models.values()):
        inputs.insert(1, "the water balance")
    lines = [
        f"{panel.index_name} from {', '.join(inputs)}; "
        f"{len(panel.series)} region(s), {span_label(panel.span)}.",
        f"Training to {(final.fit_end - 1) // 12}"
        + (f" with {len(plan.folds) - 1} CV fold(s); " if len(plan.folds) > 1 else "; ")
        + "; ".join(f"{period} {span_label(months)}" for period, months in final.scored.items())
        + ".",
    ]
    return "\n".join([*lines, SIMULATED_NOTE] if panel.simulated else lines)


def leaderboard_summary(leaderboard: pd.DataFrame, *, simulated: bool) -> str:
    text = f"\n{as_text(leaderboard.loc[:, :'test_r2'])}\n"
    return f"{text}\n{SIMULATED_NOTE}" if simulated else text
