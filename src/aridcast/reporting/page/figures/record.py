"""Figures of the observed record, and of the months to come."""

import calendar

from matplotlib.figure import Figure

from aridcast.indices.analyses import decomposition
from aridcast.indices.classes import MODERATE_OR_WORSE
from aridcast.reporting.colours import BLUE, ORANGE
from aridcast.reporting.forecast_summary import chance_in_words
from aridcast.reporting.page.figures.layout import (
    MOST_ROWS,
    OBSERVED,
    canvas,
    heat_map,
    name_rows,
    region_panels,
    shade,
    short,
    with_legend,
)
from aridcast.reporting.page.material import Material


def series(material: Material) -> Figure:
    figure, panels = region_panels(material, material.index)
    parts = decomposition(material.observed)
    for region, axes in panels.items():
        own = parts[parts.region == region]
        axes.plot(own.date, own.value, **OBSERVED, linewidth=0.9)
        axes.plot(own.date, own.trend, color=BLUE, linewidth=1.8, label="twelve-month mean")
    return with_legend(figure)


def components(material: Material) -> Figure:
    region, figure = material.regions[0], canvas(4.6)
    parts = decomposition(material.observed[material.observed.region == region])
    panels = figure.subplot_mosaic("ab\ncd")
    for axes, column in ((panels["a"], "trend"), (panels["c"], "residual")):
        axes.plot(parts.date, parts[column], color=BLUE, linewidth=0.9)
        axes.set_title(f"{short(region)}: {column}")
    months = [name[0] for name in calendar.month_abbr[1:]]
    cycle = parts.groupby(parts.date.dt.month).seasonal.first()
    panels["b"].bar(cycle.index, cycle, color=BLUE)
    by_month = [parts.value[parts.date.dt.month == month].dropna() for month in range(1, 13)]
    panels["d"].boxplot(by_month, medianprops={"color": BLUE}, flierprops={"markersize": 3})
    for axes, title in ((panels["b"], "Seasonal part"), (panels["d"], "Quartiles by month")):
        axes.set_xticks(range(1, 13), months)
        axes.set_title(title)
    figure.supylabel(material.index)
    return figure


def forecast(material: Material) -> Figure:
    figure, panels = region_panels(material, material.index)
    table, recent = material.tables["forecast"], material.tables.get("recent_months")
    band = "90% interval" if material.study.intervals == "ninety_percent" else "±2σ"
    for region, axes in panels.items():
        own = table[table.region == region]
        if own.empty:
            axes.set_title(f"{short(region)}: not in the last forecast")
            continue
        if recent is not None:
            past = recent[recent.region == region]
            axes.plot(past.date, past.value, **OBSERVED)
        axes.plot(own.date, own["mean"], color=BLUE, linewidth=1.8, label="forecast")
        shade(axes, own.date, own.lower, own.upper, BLUE, band)
        if "normal" in own:
            axes.plot(own.date, own.normal, "--", color=ORANGE, label="normal for the month")
        else:
            axes.axhline(MODERATE_OR_WORSE, color=ORANGE, linestyle="--", label="moderate drought")
    return with_legend(figure)


def chances(material: Material) -> Figure:
    table = material.tables["forecast"]
    event = "below_normal" if "below_normal" in table else "moderate_or_worse"
    grid = 100 * table.pivot(index="region", columns="lead", values=event)
    grid = grid.loc[grid.iloc[:, :3].mean(axis=1).nlargest(MOST_ROWS).index]
    figure = canvas(1.4 + 0.22 * max(len(grid), 3))
    axes = figure.subplots()
    image = heat_map(axes, grid, cmap="YlOrBr", vmin=0, vmax=100)
    if len(grid) <= 12:
        for (region, lead), chance in grid.stack().items():
            colour = "white" if chance > 65 else "black"
            axes.text(
                lead - 1,
                grid.index.get_loc(region),
                chance_in_words(chance / 100).removesuffix("%"),
                ha="center",
                va="center",
                color=colour,
            )
    name_rows(axes, list(grid.index))
    months = table.groupby("lead").date
    same_start = months.nunique().max() == 1
    axes.set_xticks(
        grid.columns - 1, months.first().dt.strftime("%b\n%Y") if same_start else grid.columns
    )
    words = (
        f"{material.index} below normal" if event == "below_normal" else "moderate drought or worse"
    )
    axes.set(xlabel="" if same_start else "Months ahead", title=f"Chance of {words}, %")
    figure.colorbar(image, aspect=5 + len(grid) / 2, pad=0.02)
    return figure
