"""What the figures share: colours, panels and legends."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from aridcast.reporting.colours import BLUE, GREEN, GREY, ORANGE, PINK, RED
from aridcast.reporting.page.material import Material
from aridcast.reporting.pictures import DOTS_AN_INCH

WIDTH = 9
# Of figures that give each region a row.
MOST_ROWS = 100
LONGEST_LABEL = 32
LEGEND_CHARACTERS = 125
# Line styles differ too, so that colour is never the only cue.
SCENARIO_STYLES = (
    ("black", "-"),
    (BLUE, "--"),
    (GREEN, "-."),
    (ORANGE, (0, (6, 1, 1, 1, 1, 1))),
    (PINK, ":"),
    (RED, "-"),
)
OBSERVED: dict[str, Any] = {"color": GREY, "label": "observed"}
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.92",
    "figure.dpi": DOTS_AN_INCH,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.labelsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "date.converter": "concise",
    # Names are the user's text, not formulas.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "aridcast",
}


def canvas(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def short(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 9]}…{name[-8:]}"


def region_panels(material: Material, label: str) -> tuple[Figure, dict[str, Axes]]:
    """On one scale, so that regions can be compared."""
    regions = material.regions
    columns = min(len(regions), 2)
    rows = math.ceil(len(regions) / columns)
    figure = canvas(0.7 + rows * (2.8 if len(regions) == 1 else 1.9))
    panels: dict[str, Axes] = {}
    for number, region in enumerate(regions, start=1):
        first = next(iter(panels.values()), None)
        panels[region] = figure.add_subplot(
            rows, columns, number, sharey=first, title=short(region)
        )
    figure.supylabel(label)
    return figure, panels


def scenario_rows(
    material: Material, table: str, region: str
) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    """Each drawn scenario's rows of a table, with its line's colour, style and label."""
    rows, scenarios = material.tables[table], material.scenarios
    rows = rows[rows.region == region]
    styles = [SCENARIO_STYLES[0], *SCENARIO_STYLES[1 : len(scenarios) - 1], SCENARIO_STYLES[-1]]
    for scenario, (colour, dashes) in zip(scenarios, styles, strict=False):
        line = {"color": colour, "linestyle": dashes, "label": material.scenario_label(scenario)}
        yield rows[rows.scenario == scenario], line


def shade(
    axes: Axes, x: pd.Series, lower: pd.Series, upper: pd.Series, colour: str, label: str = ""
) -> None:
    axes.fill_between(x, lower, upper, color=colour, alpha=0.16, linewidth=0, label=label or None)


def with_legend(figure: Figure) -> Figure:
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    fits = sum(8 + len(label) for label in entries) <= LEGEND_CHARACTERS
    columns = len(entries) if fits else max(1, LEGEND_CHARACTERS // (8 + max(map(len, entries))))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=max(columns, 1))
    return figure


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """One row for each, the first at the top."""
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)


def heat_map(axes: Axes, grid: pd.DataFrame, **colours: Any) -> QuadMesh:
    """With each cell centred on its row's and column's position."""
    edges = (np.arange(count + 1) - 0.5 for count in grid.shape[::-1])
    axes.grid(False)
    return axes.pcolormesh(*edges, grid, **colours)
