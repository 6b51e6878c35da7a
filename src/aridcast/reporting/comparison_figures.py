"""The SPEI paper's figures, for any comparison of optimizers."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import norm

from aridcast.data.months import as_dates
from aridcast.data.panel import Panel
from aridcast.models.recipe import TUNED
from aridcast.reporting.colours import COLOURS
from aridcast.settings import OPTIMIZERS

MOST_REGIONS = 8
SHOWN_YEARS = 25


def scatter_figure(tests: Mapping[str, pd.DataFrame], label: str) -> Figure:
    rows = math.ceil(len(tests) / 4)
    figure = Figure(figsize=(11, 0.6 + 2.8 * rows), layout="constrained")
    panels = figure.subplots(rows, 4, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, (name, table) in zip(panels, tests.items(), strict=False):
        axes.scatter(table.observed, table.predicted, s=6, alpha=0.5, color=_colour(name))
        axes.axline((table.observed.mean(),) * 2, slope=1, color="black", linewidth=0.8)
        axes.set_title(_label(name))
    for axes in panels[len(tests) :]:
        axes.set_axis_off()
    figure.supxlabel(f"Test years, {label}")
    figure.supylabel("Predicted one month ahead")
    return figure


def distribution_figure(tests: Mapping[str, pd.DataFrame], label: str) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes, observed = figure.subplots(), next(iter(tests.values())).observed
    shown = pd.concat([observed, *(table.predicted for table in tests.values())])
    values = np.linspace(shown.min() - 2 * observed.std(), shown.max() + 2 * observed.std(), 1000)

    def curve(series: pd.Series) -> np.ndarray:
        return norm.pdf(values, series.mean(), max(series.std(), 1e-9))

    axes.plot(values, curve(observed), color="black", linewidth=2.5, label="observed")
    for name, table in tests.items():
        axes.plot(values, curve(table.predicted), _line(name), c=_colour(name), label=_label(name))
    axes.set(xlabel=f"Test years, {label}", ylabel="Density", title="Normal curves fitted to each")
    figure.legend(loc="outside right upper")
    return figure


def free_run_figure(free_run: pd.DataFrame, panel: Panel) -> Figure:
    regions = list(panel.series)[:MOST_REGIONS]
    figure = Figure(figsize=(11, 1.6 + 2.4 * len(regions)), layout="constrained")
    panels = figure.subplots(len(regions), squeeze=False).ravel()
    for axes, region in zip(panels, regions, strict=True):
        own, shown = free_run[free_run.region == region], slice(-12 * SHOWN_YEARS, None)
        series = panel.series[region]
        axes.plot(as_dates(series.months)[shown], series.values[shown, 0], "k", label="observed")
        for name, rows in own.groupby("model", sort=False):
            axes.plot(rows.date, rows.predicted, _line(name), c=_colour(name), label=_label(name))
        beyond = own.date[~own.groupby("date").skilful.transform("any")]
        if len(beyond):
            axes.axvspan(beyond.min(), beyond.max(), color="0.92", label="no skill shown")
        axes.set_title(region, parse_math=False)
    figure.supylabel(panel.label if panel.simulated else panel.index_name)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def _colour(name: str) -> str:
    return COLOURS[OPTIMIZERS.index(name.partition("+")[2])]


def _line(name: str) -> str:
    return "--" if name.startswith(TUNED) else "-"


def _label(name: str) -> str:
    return name.partition("+")[2] + ", tuned rate" * name.startswith(TUNED)
