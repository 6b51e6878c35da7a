"""What each step found, in plain words."""

from collections.abc import Mapping

import pandas as pd

from aridcast.data.months import span_label
from aridcast.models.recipe import BALANCE
from aridcast.report.tables import SIMULATED_NOTE, as_text
from aridcast.settings import Study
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


def projection_summary(
    tables: Mapping[str, pd.DataFrame], study: Study, hindcast: Mapping[str, float]
) -> str:
    summary, decades = tables["projection_summary"], tables["decades"]
    fullest = decades.groupby("decade").years.min().sort_index(ascending=False).idxmax()
    table = decades[decades.decade == fullest].merge(summary, on=["region", "scenario"])
    shown = pd.DataFrame(
        {
            "region": table.region,
            "scenario": table.scenario,
            f"mean {fullest}s": table.mean_x,
            "vs baseline": table.delta_percent.map("{:+.1f}%".format),
            "drought year": table.drought_year,
            "yearly chance of worse": table.drought_probability.map("{:.1%}".format),
            "tipping year": table.tipping_year.astype("string").fillna("not reached"),
        }
    )
    lines = ["", as_text(shown if study.scenarios else shown.drop(columns="vs baseline")), ""]
    if not study.scenarios:
        lines.append("The baseline keeps today's climate. The 'scenarios' setting adds others.")
    lines += [
        f"{s.name}: {s.warming:+g} °C and {s.rain_percent:+g}% rain by {s.by}, in every region."
        for s in study.scenarios
    ]
    if any(scenario.rain_percent for scenario in study.scenarios):
        lines.append("The response to a change in rain is untested, and can be far off.")
    if any(scenario.warming for scenario in study.scenarios):
        lines.append("A short record cannot tell what warming does: even its sign is uncertain.")
    if study.projection.weather == "average" and study.drivers:
        lines.append("Every year has average weather, so the chance of drought is far too low.")
    if hindcast:
        lines.append(
            f"Running free for {hindcast['months']:.0f} held-out months on observed weather, the "
            f"model had a skill of {hindcast['skill']:.2f} (0 is climatology's, 1 is perfect)."
        )
    lines.append("Skill over decades is not tested.")
    if "data" in summary:
        lines.append(SIMULATED_NOTE)
    return "\n".join(lines)
