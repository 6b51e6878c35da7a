"""Figures of how the models compare, and how good the selected one is."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.special import ndtr

from aridcast.evaluation.intervals import SIGMAS
from aridcast.evaluation.metrics import group_scores
from aridcast.models.recipe import BASELINES
from aridcast.reporting.colours import BLUE, GREY, ORANGE
from aridcast.reporting.page.figures.layout import (
    MOST_ROWS,
    canvas,
    heat_map,
    name_rows,
    region_panels,
    shade,
    short,
    with_legend,
)
from aridcast.reporting.page.material import Material


def comparison(material: Material) -> Figure:
    board = material.tables["leaderboard"]
    figure, rows = canvas(1.3 + 0.22 * len(board)), np.arange(len(board))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, metric, title in zip(
        panels, ("rmse", "r2"), ("RMSE (lower is better)", "R² (higher is better)"), strict=True
    ):
        axes.plot(
            board[f"cv_{metric}"], rows, "o", color=BLUE, label="cross-validation, which selects"
        )
        axes.plot(
            board[f"test_{metric}"], rows, "D", color=ORANGE, markersize=4.5, label="test years"
        )
        axes.set_title(title)
        if board.selected.any():
            axes.axhspan(
                *(board.selected.idxmax() + np.array([-0.5, 0.5])),
                color="0.9",
                zorder=0,
                label="selected",
            )
    name_rows(panels[0], [name + " (baseline)" * (name in BASELINES) for name in board.model])
    return with_legend(figure)


def by_region(material: Material) -> Figure:
    scores = group_scores(material.tables["test_predictions"], ["model", "region"]).reset_index()
    models = list(material.tables["leaderboard"].model)
    regions = sorted(scores.region.unique())[:MOST_ROWS]
    figure = canvas(2.3 + 0.2 * max(len(regions), 2))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, metric, title in zip(panels, ("rmse", "r2"), ("RMSE", "R²"), strict=True):
        grid = scores.pivot(index="region", columns="model", values=metric).loc[regions, models]
        scale = (
            {"cmap": "cividis", "vmin": 0, "vmax": 1} if metric == "r2" else {"cmap": "cividis_r"}
        )
        image = heat_map(axes, grid, **scale)
        axes.set_xticks(range(len(models)), map(short, models), rotation=90, fontsize=7.5)
        figure.colorbar(
            image,
            location="top",
            label=f"Test {title} (yellow is better)",
            aspect=30,
            extend="min" if metric == "r2" else "neither",
        )
    name_rows(panels[0], regions)
    return figure


def held_out(material: Material) -> Figure:
    figure, panels = region_panels(material, material.index)
    table = material.tables["test_predictions"].query("model == @material.model")
    for region, axes in panels.items():
        own = (
            table[table.region == region].set_index("date").sort_index().asfreq("MS").reset_index()
        )
        axes.plot(
            own.date, own.observed, ".", color="black", markersize=4, label="observed", zorder=3
        )
        axes.plot(own.date, own.predicted, color=BLUE, label=f"{material.model}, one month ahead")
        shade(axes, own.date, own.lower, own.upper, BLUE, "its interval")
    return with_legend(figure)


def scatter(material: Material) -> Figure:
    table, figure = (
        material.tables["test_predictions"].query("model == @material.model"),
        canvas(3.6),
    )
    points, spread = figure.subplots(1, 2)
    points.scatter(
        table.observed,
        table.predicted,
        s=8,
        alpha=0.5,
        color=BLUE,
        linewidths=0,
        rasterized=len(table) > 2000,
    )
    points.axline((table.observed.mean(),) * 2, slope=1, color="black", linewidth=0.8)
    points.set(xlabel=f"Observed {material.index}", ylabel="Predicted", title="Each test month")
    bins = np.histogram_bin_edges(table[["observed", "predicted"]], 20)
    spread.hist(table.observed, bins, color="0.8", label="observed")
    spread.hist(
        table.predicted, bins, histtype="step", color=BLUE, linewidth=1.5, label="predicted"
    )
    spread.set(xlabel=material.index, ylabel="Months", title="Their distributions")
    spread.legend()
    return figure


def skill_and_calibration(material: Material) -> Figure:
    table, figure = material.tables["by_lead"], canvas(3.4)
    skill, coverage = figure.subplots(1, 2, sharex=True)
    for period, label, colour, mark in (
        ("cv", "cross-validation", BLUE, "o-"),
        ("test", "test years", ORANGE, "D--"),
    ):
        own = table[table.period == period]
        for axes, column in ((skill, "skill"), (coverage, "coverage")):
            axes.plot(own.lead, own[column], mark, color=colour, markersize=4, label=label)
    promised = 2 * ndtr(SIGMAS[material.study.intervals]) - 1
    skill.axhline(0, color="black", linewidth=0.8)
    coverage.axhline(promised, color="black", linestyle=":", label=f"the promised {promised:.0%}")
    skill.set(xlabel="Months ahead", title="Skill (above 0 beats climatology)")
    coverage.set(
        xlabel="Months ahead",
        title="Months inside the interval",
        ylim=(min(0.5, table.coverage.min()), 1.01),
    )
    coverage.yaxis.set_major_formatter(PercentFormatter(1, 0))
    skill.xaxis.set_major_locator(MaxNLocator(integer=True))
    return with_legend(figure)


def drivers(material: Material) -> Figure:
    table = material.tables["importance"]
    variables, figure = list(table.variable.unique()), canvas(2.8)
    panels = figure.subplots(1, len(variables), sharex=True, sharey=True, squeeze=False)[0]
    for axes, variable in zip(panels, variables, strict=True):
        own = table[table.variable == variable]
        colours = [BLUE if lags == "all" else GREY for lags in own.lags]
        axes.barh(range(len(own)), own.rmse_rise_percent, color=colours)
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_title(
            short(
                f"Past {material.index}"
                if variable == material.panel.target
                else variable.capitalize()
            )
        )
        name_rows(axes, list(own.lags))
    panels[0].set_ylabel("Months before")
    figure.supxlabel("Rise in the error when those months are another year's, %")
    return figure
