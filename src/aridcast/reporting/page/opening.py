"""The sentences that a report opens with."""

from collections.abc import Iterator, Sequence

import pandas as pd

from aridcast.projection.effects import DETERMINED
from aridcast.projection.vegetation import RAIN_ONLY
from aridcast.reporting.forecast_summary import SHOWN_LEADS, chance_in_words, where_skill_ends
from aridcast.reporting.page.material import Material
from aridcast.settings import BASELINE

MOST_NAMED = 4


def opening(material: Material) -> dict[str, list[str]]:
    """Paragraphs by heading."""
    parts = {"The model": _model, "The coming months": _outlook, "The coming decades": _risk}
    return {heading: list(write(material)) for heading, write in parts.items()}


def _model(material: Material) -> Iterator[str]:
    board = material.tables["leaderboard"].set_index("model")
    if not board.selected.any():
        yield f"None of the {len(board)} models passed the policy, so none was selected."
    else:
        best = board.loc[material.model]
        yield (
            f"Of {len(board)} models, {material.model} was selected on years held out of its "
            "training."
        )
        if best.cv_skill > 0.005:
            yield (
                f"One month ahead, its errors were {best.cv_skill:.0%} smaller than those of the "
                "usual value for the month, and on the later test years "
                f"{abs(best.test_skill):.0%} "
                f"{'smaller' if best.test_skill > 0 else 'larger'}."
            )
        yield from (
            line
            for line in material.findings.get("select", ())
            if " beat" in line or "no skill" in line
        )
    yield from material.status


def _outlook(material: Material) -> Iterator[str]:
    if (table := material.tables.get("forecast")) is None:
        yield "There is no forecast by this model. The command aridcast forecast makes one."
        return
    near, drought = table[table.lead <= SHOWN_LEADS], bool(material.study.drought)
    chances = near.groupby("region")["moderate_or_worse" if drought else "below_normal"].mean()
    event = "is in moderate drought or worse" if drought else f"has {material.index} below normal"
    yield (
        f"From {near.date.min():%B %Y} to {near.date.max():%B %Y}, the chance that a month "
        f"{event} is "
        f"{_by_region(chances, chances.map(chance_in_words))}. "
        + (
            "Over the calibration years it was one in six."
            if drought
            else "Usually it is one in three."
        )
    )
    yield where_skill_ends(material.tables["forecast_skill"], material.model)
    board = material.tables["leaderboard"].set_index("model")
    if pd.notna(held := board.get("test_coverage", {}).get(material.model)):
        promised = "90%" if material.study.intervals == "ninety_percent" else "95%"
        yield f"Its {promised} intervals for the next month held {held:.0%} of the test months."


def _risk(material: Material) -> Iterator[str]:
    if (summary := material.tables.get("projection_summary")) is None:
        reasons = [line for line in material.findings.get("select", ()) if "no projection" in line]
        yield from reasons or [
            "There is no projection by this model. The command aridcast project makes one."
        ]
        return
    scenario, drought = material.scenarios[-1], bool(material.study.drought)
    before, after = (
        summary[summary.scenario == name].set_index("region") for name in (BASELINE, scenario)
    )
    column = "period_severe_share" if drought else "period_drought_probability"
    event = "the share of months in severe drought" if drought else "the yearly chance of a drought"
    setting = f"In {after.period.iloc[0]}, under today's climate"
    if scenario != BASELINE:
        setting = (
            f"In {after.period.iloc[0]}, under the "
            f"{'harshest ' * (len(material.scenarios) > 2)}scenario “{scenario}”"
        )
    words = after[column].map(chance_in_words)
    yield f"{setting}, {event} is {_by_region(after[column], words)}."
    if scenario != BASELINE:
        yield f"Under today's climate it is {chance_in_words(before[column].mean())} on average."
    if scenario != BASELINE and not drought:
        name = after.period_delta_percent.idxmin()
        mean, lower, upper = after.filter(like="period_delta_percent").loc[name]
        yield (
            f"{name}{' fares worst:' if len(after) > 1 else ':'} its {material.index} changes by "
            f"{mean:+.0f}% (90% band {lower:+.0f}% to {upper:+.0f}%)."
        )
    yield from _trust(material, after)


def _trust(material: Material, worst: pd.DataFrame) -> Iterator[str]:
    if material.study.drought:
        yield f"Severe is measured against the climate of {worst.calibration.iloc[0]}."
        if worst.warming.any():
            shares = worst[["period_severe_share_gentle_pet", "period_severe_share"]].mean()
            gentle, usual = shares.map(chance_in_words)
            yield (
                "Much depends on how evaporation answers to heat: with a gentler response, the "
                f"scenario's mean share is {gentle} instead of {usual}."
            )
    elif not material.study.projection.varies:
        yield "Every year was given average weather, so these chances are far too low."
    elif (effects := material.tables.get("effects")) is not None:
        unsure = effects[effects.verdict != DETERMINED]
        if (unsure.effect == "warming").any():
            excluded = (worst.headline == RAIN_ONLY).all() or not worst.warming.any()
            yield (
                f"The record cannot tell what warming does, so {'these' if excluded else 'some'} "
                "figures exclude it."
            )
        if (unsure.effect == "rain").any():
            yield "In some cases the effect of rain is not determined either."
    yield "These are what-ifs: skill over decades cannot be tested."


def _by_region(values: pd.Series, words: pd.Series) -> str:
    """The highest first."""
    names: Sequence[str] = list(values.sort_values(ascending=False, kind="stable").index)
    if len(names) == 1 or words.nunique() == 1:
        return str(words.iloc[0]) + " in every region" * (len(names) > 1)
    listed = [f"{words[name]} in {name}" for name in names]
    if len(names) <= MOST_NAMED:
        return f"{', '.join(listed[:-1])} and {listed[-1]}"
    return f"highest at {', '.join(listed[: MOST_NAMED - 1])}, and lowest at {listed[-1]}"
