"""What each step found, in plain words."""

from collections.abc import Mapping

import pandas as pd

from aridcast.data.months import span_label
from aridcast.models.baselines import BASELINES
from aridcast.settings import Study
from aridcast.training.plan import Plan

SIMULATED_NOTE = "These are simulated data: the numbers describe no real place."


def plan_summary(plan: Plan) -> str:
    panel, final = plan.panel, plan.folds[-1]
    lines = [
        f"{panel.target.upper()} from {', '.join(['its own past', *panel.drivers])}; "
        f"{len(panel.series)} region(s), {span_label(panel.span)}.",
        f"Training to {(final.fit_end - 1) // 12} with {len(plan.folds) - 1} CV folds; "
        f"validation {span_label(final.stopping)}; test {span_label(final.scored['test'])}.",
    ]
    return "\n".join([*lines, SIMULATED_NOTE] if panel.simulated else lines)


def leaderboard_summary(leaderboard: pd.DataFrame) -> str:
    lines = [_text(leaderboard.loc[:, :"test_r2"]), ""]
    models = leaderboard.set_index("model")
    baselines = models[models.index.isin(BASELINES)]
    for model, winner in models[models.selected].iterrows():
        lines.append(f"Selected {model}, {winner.reason}.")
        for column, where in (("cv_rmse", "in CV"), ("test_rmse", "on the test years")):
            better = baselines[column][baselines[column] <= winner[column]]
            if len(better):
                rivals = " or ".join(f"{name} ({rmse:.4f})" for name, rmse in better.items())
                lines.append(f"Its RMSE {where} ({winner[column]:.4f}) does not beat {rivals}.")
    if "data" in leaderboard:
        lines.append(SIMULATED_NOTE)
    return "\n".join(lines)


def projection_summary(tables: Mapping[str, pd.DataFrame], study: Study) -> str:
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
    lines = [_text(shown if study.scenarios else shown.drop(columns="vs baseline")), ""]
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
    lines.append("Models are scored one month ahead; their skill over decades is not tested.")
    if "data" in summary:
        lines.append(SIMULATED_NOTE)
    return "\n".join(lines)


def _text(table: pd.DataFrame) -> str:
    return "\n" + str(table.to_string(index=False, float_format="{:.4f}".format))
