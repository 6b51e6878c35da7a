"""What a projection found, and how far to trust it, in plain words."""

from collections.abc import Iterator, Mapping

import pandas as pd

from aridcast.data.months import span_label
from aridcast.indices.classes import SEVERE_OR_WORSE
from aridcast.projection.drought import PET_RISE_A_DEGREE
from aridcast.projection.effects import DETERMINED
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.vegetation import RAIN_ONLY
from aridcast.reporting.tables import SIMULATED_NOTE, as_text
from aridcast.settings import BASELINE

MOST_ROWS = 24
Tables = Mapping[str, pd.DataFrame]


def projection_overview(tables: Tables) -> str:
    """The last years, by region and scenario or, where that is too long, by scenario."""
    summary = tables["projection_summary"]
    title = f"In {summary.period.iloc[0]}"
    if len(summary) > MOST_ROWS:
        title += f", as means over the {summary.region.nunique()} regions"
    return f"{title}:\n{as_text(overview_table(summary, by_region=len(summary) <= MOST_ROWS))}"


def overview_table(summary: pd.DataFrame, *, by_region: bool) -> pd.DataFrame:
    groups = summary.groupby(["region"] * by_region + ["scenario"], sort=False)
    means = groups.mean(numeric_only=True)

    def shares(**columns: str) -> dict[str, pd.Series]:
        return {k.replace("_", " "): means[v].map("{:.0%}".format) for k, v in columns.items()}

    if "headline" not in summary:
        shown = shares(
            months_in_severe_drought="period_severe_share",
            with_gentle_PET="period_severe_share_gentle_pet",
            by_SPI="period_severe_share_spi",
            clipped="period_clipped_share",
        )
        shown["added deficit, mm a year"] = means.period_added_deficit_mm.map("{:.0f}".format)
    else:
        changes = means.filter(like="period_delta_percent").to_numpy()
        excluded = groups.headline.agg(lambda own: (own == RAIN_ONLY).mean())
        shown = {
            "change (90% band)": ["{:+.1f}% ({:+.1f} to {:+.1f})".format(*row) for row in changes],
            **shares(
                drought_a_year="period_drought_probability",
                below_worst_year="period_worst_year_probability",
            ),
            "warming": excluded.map({0: "", 1: "excluded"}).fillna("partly excluded"),
        }
        if not excluded.any():
            del shown["warming"]
    return pd.DataFrame(shown, means.index).reset_index()


def projection_findings(tables: Tables, plan: ProjectionPlan) -> list[str]:
    summary = tables["projection_summary"]
    lines = [*_scenarios(summary, plan)]
    lines += _drought(summary, plan) if plan.study.drought else _vegetation(tables, plan)
    if (furthest := summary.loc[summary.beyond_range_sd.idxmax()]).beyond_range_sd:
        years = "calibration" if plan.study.drought else "training"
        lines.append(
            f"The forcing lies up to {furthest.beyond_range_sd:.1f} standard deviations outside "
            f"the {years} years' annual means ({furthest.region}, {furthest.scenario})."
        )
    return lines + [SIMULATED_NOTE] * plan.history.simulated


def _scenarios(summary: pd.DataFrame, plan: ProjectionPlan) -> Iterator[str]:
    study, period = plan.study, next(iter(plan.climate.values())).period
    if study.projection.varies and plan.weather.variables:
        yield f"The baseline resamples the weather of {span_label(period)}."
    elif plan.weather.variables:
        yield "Every year has average weather, so the chance of drought is far too low."
    if study.scenarios is None and len(plan.pathways) > 1:
        yield (
            f"No scenario was given, so the others are what-ifs for {study.projection.end}. "
            "The 'scenarios' setting takes climate models' changes."
        )
        return
    means = summary.groupby("scenario")[["warming", "rain_percent"]].mean()
    for pathway in plan.pathways[1:]:
        warming, rain = means.loc[pathway.name]
        models = min(pathway.models, len(plan.chains))
        yield (
            f"{pathway.name}: {warming:+.1f} °C and {rain:+.0f}% rain in {study.projection.end}, "
            "from the record's own climate"
            + f", as a mean over {models} of {pathway.models} climate models" * (models > 1)
            + "."
        )
        if (last := int(pathway.table.period.str[-4:].max())) < study.projection.end:
            yield f"Its changes stop growing after {last}."


def _vegetation(tables: Tables, plan: ProjectionPlan) -> Iterator[str]:
    summary, settings = tables["projection_summary"], plan.study.projection
    if settings.varies and not settings.drought_year:
        yield "A drought year is as bad as the baseline's worst one in ten."
    if (effects := tables.get("effects")) is not None:
        for name, rows in effects.groupby("effect"):
            yield from _effect(str(name), rows, models=any(p.models > 1 for p in plan.pathways))
        if others := set(plan.weather.variables) - {"precipitation", "temperature"}:
            yield f"Scenarios leave {', '.join(sorted(others))} as it was, so effects are partial."
    elif len(plan.pathways) > 1:
        yield (
            "The response to rain and warming was not refitted. A short record cannot tell what "
            "warming does: even its sign is uncertain."
        )
    if pd.notna(skill := summary.hindcast_skill.iloc[0]):
        yield (
            "Running free through held-out years on their observed weather, the model had a skill "
            f"of {skill:.2f} (0 is climatology's, 1 is perfect). Skill over decades is not tested."
        )


def _effect(name: str, rows: pd.DataFrame, *, models: bool) -> Iterator[str]:
    unsure = rows[rows.verdict != DETERMINED]
    if unsure.empty:
        yield f"The sign of the {name} effect holds over refits, within the observed range."
        return
    where = "" if len(unsure) == len(rows) else f" in {len(unsure)} of {len(rows)} cases"
    low, high = unsure.delta_percent_lower.min(), unsure.delta_percent_upper.max()
    reason = unsure.verdict.mode()[0].partition(": ")[2]
    reason = reason.replace("not stable", "not stable over refits" + " and climate models" * models)
    yield (
        f"The {name} effect is not determined{where}: {reason}."
        + f" Its bands reach from {low:+.0f}% to {high:+.0f}%." * pd.notna(low)
        + " Those projections are of rain alone and exclude warming." * (name == "warming")
    )


def _drought(summary: pd.DataFrame, plan: ProjectionPlan) -> Iterator[str]:
    first, baseline = summary.iloc[0], summary[summary.scenario == BASELINE]
    yield (
        f"Severe drought is {plan.history.index_name} below {SEVERE_OR_WORSE}, calibrated on "
        f"{first.calibration}. It held {baseline.observed_severe_share.mean():.0%} of all observed "
        f"months, and {baseline.resampled_years_severe_share.mean():.0%} of the resampled ones."
    )
    gentle = f"rises {PET_RISE_A_DEGREE:.0%} a degree"
    if first.pet == "pet":
        yield f"The data's own PET {gentle}. SPI counts rain alone."
    else:
        yield f"PET is {first.pet.title()}'s; gentle PET {gentle}. SPI counts rain alone."
    if (clipped := summary.period_clipped_share.max()) >= 0.05:
        yield (
            f"Up to {clipped:.0%} of months lie beyond what the calibration can measure. "
            "The deficit in mm has no such limit."
        )
