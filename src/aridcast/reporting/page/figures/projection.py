"""Figures of a projection."""

import calendar

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from aridcast.projection.analyses import TIPPING_YEARS
from aridcast.projection.effects import DETERMINED
from aridcast.reporting.colours import BLUE, COLOURS, RED
from aridcast.reporting.page.figures.layout import (
    MOST_ROWS,
    OBSERVED,
    canvas,
    name_rows,
    region_panels,
    scenario_rows,
    shade,
    short,
    with_legend,
)
from aridcast.reporting.page.material import Material

SHOWN_YEARS = 30


def annual(material: Material) -> Figure:
    figure, panels = region_panels(material, f"{material.index}, annual mean")
    for region, axes in panels.items():
        past = _observed_years(material, region)
        axes.plot(past.index, past, ".-", **OBSERVED)
        for rows, line in scenario_rows(material, "annual", region):
            axes.plot(rows.year, rows["mean"], **line)
            if rows.scenario.iloc[0] in (material.scenarios[0], material.scenarios[-1]):
                shade(axes, rows.year, rows.lower, rows.upper, line["color"])
    return _by_year(figure)


def monthly(material: Material) -> Figure:
    region, figure = material.regions[0], canvas(4.6)
    paths, width = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    for rows, line in scenario_rows(material, "projection", region):
        if rows.scenario.iloc[0] in (material.scenarios[0], material.scenarios[-1]):
            paths.plot(rows.date, rows["mean"], **line, linewidth=0.9)
            shade(paths, rows.date, rows.lower, rows.upper, line["color"])
            width.plot(rows.date, (rows.upper - rows.lower).rolling(12, center=True).mean(), **line)
    paths.set(ylabel=material.index, title=short(region))
    width.set(
        title="The band's width, as a twelve-month mean", ylim=(0, 1.15 * width.get_ylim()[1])
    )
    return with_legend(figure)


def change(material: Material) -> Figure:
    column = "delta" if material.study.drought else "delta_percent"
    figure, panels = region_panels(
        material, f"Change in {material.index}" + ", %" * (not material.study.drought)
    )
    for region, axes in panels.items():
        for rows, line in scenario_rows(material, "annual", region):
            axes.plot(rows.year, rows[column], **line)
            shade(axes, rows.year, rows[f"{column}_lower"], rows[f"{column}_upper"], line["color"])
    return _by_year(figure)


def risk(material: Material) -> Figure:
    figure, panels = region_panels(material, _risk_label(material))
    for region, axes in panels.items():
        for rows, line in scenario_rows(material, "drought_risk", region):
            axes.plot(rows.year, rows.probability, **line)
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set_ylim(-0.005, min(max(axes.get_ylim()[1], 0.1), 1.01))
    return _by_year(figure)


def ranking(material: Material) -> Figure:
    summary, drought = material.tables["projection_summary"], bool(material.study.drought)
    changed = "period_added_deficit_mm" if drought else "period_delta_percent"
    chance = "period_severe_share" if drought else "period_drought_probability"
    worst = summary[summary.scenario == material.scenarios[-1]]
    regions = list(worst.sort_values([changed, "region"], ascending=not drought).region[:MOST_ROWS])
    figure = canvas(1.5 + (0.3 if len(regions) < 15 else 0.19) * max(len(regions), 3))
    left, right = figure.subplots(1, 2, sharey=True)
    offsets = np.linspace(-0.25, 0.25, len(material.scenarios)) * (len(material.scenarios) > 1)
    lines = scenario_rows(material, "projection_summary", regions[0])
    for scenario, (_, line), offset, mark in zip(
        material.scenarios, lines, offsets, "osD^vX", strict=False
    ):
        own = summary[summary.scenario == scenario].set_index("region").loc[regions]
        rows, point = np.arange(len(own)) + offset, {"color": line["color"], "markersize": 4}
        left.hlines(
            rows, own[f"{changed}_lower"], own[f"{changed}_upper"], line["color"], linewidth=1
        )
        left.plot(own[changed], rows, mark, **point, label=line["label"])
        right.plot(own[chance], rows, mark, **point)
    left.set_title(
        "Added water deficit, mm a year" if drought else f"Change in {material.index}, %"
    )
    right.set(
        title=_risk_label(material), xlim=(-0.005, min(1.1 * max(right.get_xlim()[1], 0.1), 1.02))
    )
    right.xaxis.set_major_formatter(PercentFormatter(1, 0))
    name_rows(left, regions)
    return with_legend(figure)


def effects(material: Material) -> Figure:
    table = material.tables["effects"]
    # The scenario with the most rows, and among those the largest effects.
    sizes = table.assign(size=table.delta_percent.abs()).groupby("scenario")["size"]
    scenario = (
        pd.DataFrame({"rows": sizes.size(), "size": sizes.sum()})
        .sort_values(["rows", "size"])
        .index[-1]
    )
    table = table[table.scenario == scenario]
    regions = list(table.region.unique())[:MOST_ROWS]
    figure = canvas(1.6 + (0.3 if len(regions) < 15 else 0.19) * max(len(regions), 3))
    panels = figure.subplots(1, table.effect.nunique(), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (effect, rows) in zip(panels, table.groupby("effect"), strict=True):
        own = rows.set_index("region").reindex(regions)
        for kind, offset, colour, mark in (
            ("not_detrended", -0.15, BLUE, "o"),
            ("detrended", 0.15, RED, "D"),
        ):
            at = np.arange(len(own)) + offset
            axes.hlines(at, own[f"{kind}_lower"], own[f"{kind}_upper"], colour, linewidth=1)
            axes.plot(
                own[kind],
                at,
                mark,
                color=colour,
                markersize=4,
                label=f"refits {kind.replace('_', ' ')}",
            )
        sure = (rows.verdict == DETERMINED).sum()
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set(
            title=f"{str(effect).capitalize()}: determined in {sure} of {len(rows)}",
            xlabel=f"Change in {material.index} under {short(scenario)}, %",
        )
    name_rows(panels[0], regions)
    return with_legend(figure)


def phenology(material: Material) -> Figure:
    table, figure = material.tables["growing_seasons"], canvas(0.9 + 1.5 * len(material.regions))
    panels = figure.subplots(len(material.regions), 3, sharex=True, squeeze=False)
    for row, region in zip(panels, material.regions, strict=True):
        past = table[(table.region == region) & (table.scenario == "observed")]
        if past.empty:
            continue
        season = past.groupby("season").total.mean().idxmax()
        first = list(calendar.month_abbr).index(season[:3])
        seen = (
            past[past.season == season][-SHOWN_YEARS:],
            {"marker": ".", "linestyle": "", **OBSERVED},
        )
        for rows, line in [seen, *scenario_rows(material, "growing_seasons", region)]:
            rows = rows[rows.season == season]
            for axes, values in zip(
                row, (rows.total, rows.peak, (rows.peak_month - first) % 12), strict=True
            ):
                axes.plot(rows.year, values, **line)
        months = range((list(calendar.month_abbr).index(season[-3:]) - first) % 12 + 1)
        row[2].set_yticks(months, [calendar.month_abbr[(first + n - 1) % 12 + 1] for n in months])
        for axes, title in zip(
            row, (f"{short(region)}: {season} sum", "Peak", "Peak month"), strict=True
        ):
            axes.set_title(title)
    return _by_year(figure)


def tipping(material: Material) -> Figure:
    figure, panels = region_panels(material, f"{material.index}, five-year mean")
    reference = material.tables["projection_summary"].groupby("region").first()
    for region, axes in panels.items():
        for rows, line in scenario_rows(material, "annual", region):
            axes.plot(rows.year, rows["mean"].rolling(TIPPING_YEARS, center=True).mean(), **line)
        limit = reference.observed_mean[region] - reference.observed_sd[region]
        axes.axhline(limit, color="0.5", linewidth=3, alpha=0.5, label="tipping limit")
    return _by_year(figure)


def spread(material: Material) -> Figure:
    summary = material.tables["projection_summary"]
    shares = (
        summary.filter(regex="^share_").groupby(summary.scenario).mean().loc[material.scenarios]
    )
    shares, figure = shares.loc[:, shares.any()], canvas(1.2 + 0.3 * len(shares))
    axes, left = figure.subplots(), shares.cumsum(axis=1) - shares
    for column, colour, hatch in zip(shares, COLOURS, ("", "//", "..", "xx"), strict=False):
        label = column.removeprefix("share_").replace("_", " ").replace("errors", "unexplained")
        axes.barh(
            range(len(shares)),
            shares[column],
            left=left[column],
            color=colour,
            hatch=hatch,
            edgecolor="white",
            label=label,
        )
    name_rows(axes, list(map(material.scenario_label, shares.index)))
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return with_legend(figure)


def _risk_label(material: Material) -> str:
    return "Months in severe drought" if material.study.drought else "Chance of a drought year"


def _observed_years(material: Material, region: str) -> pd.Series:
    if not material.study.drought:
        rows = material.tables["annual"].query("region == @region and scenario == 'observed'")
        return rows.set_index("year")["mean"][-SHOWN_YEARS:]
    rows = material.observed[material.observed.region == region]
    return rows.groupby(rows.date.dt.year).value.mean()[-SHOWN_YEARS:]


def _by_year(figure: Figure) -> Figure:
    for axes in figure.axes:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    return with_legend(figure)
