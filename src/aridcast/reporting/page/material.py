"""What a report is made from: the tables that the steps logged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from aridcast.data.panel import Panel
from aridcast.projection.vegetation import RAIN_ONLY
from aridcast.reporting.tables import target_table
from aridcast.settings import BASELINE, Study

MOST_PANELS = 6
MOST_SCENARIOS = 6


@dataclass(frozen=True, eq=False)
class Material:
    """``tables`` is by file name and ``findings`` by step. A step that has not run has none."""

    name: str
    study: Study
    panel: Panel
    tables: Mapping[str, pd.DataFrame]
    findings: Mapping[str, Sequence[str]]
    status: Sequence[str]  # which version is the champion, and how that came about
    wanted: Sequence[str] = ()  # the regions to draw

    @property
    def index(self) -> str:
        return self.panel.index_name

    @cached_property
    def model(self) -> str:
        """The one that was selected, or else the best."""
        board = self.tables["leaderboard"]
        return str(board.model[board.selected.idxmax()])

    @cached_property
    def regions(self) -> list[str]:
        """Those that get a panel of their own: spread from the lowest mean to the highest."""
        if self.wanted or len(self.drawable) <= MOST_PANELS:
            return list(self.wanted or self.drawable)
        ordered = self.observed.groupby("region").value.mean()[self.drawable].sort_values().index
        return sorted(ordered[np.linspace(0, len(ordered) - 1, MOST_PANELS).round().astype(int)])

    @cached_property
    def drawable(self) -> list[str]:
        """A projection from newer data may have fewer regions than the record."""
        projected = self.tables.get("projection_summary")
        return list(self.panel.series if projected is None else projected.region.unique())

    @cached_property
    def observed(self) -> pd.DataFrame:
        return target_table(self.panel)

    @cached_property
    def distinct_scenarios(self) -> list[str]:
        """In their own order. Of those with one result, as where warming is left out, the first."""
        means = self.tables["projection_summary"].groupby("scenario", sort=False).period_mean.mean()
        return list(means.drop_duplicates().index)

    @cached_property
    def scenarios(self) -> list[str]:
        """Those that are drawn: the baseline, then others spread from the best to the worst."""
        summary = self.tables["projection_summary"]
        others = summary[summary.scenario.isin(self.distinct_scenarios[1:])]
        ordered = others.groupby("scenario").period_mean.mean().sort_values(ascending=False).index
        picks = np.linspace(0, len(ordered) - 1, min(len(ordered), MOST_SCENARIOS - 1))
        return [BASELINE, *ordered[picks.round().astype(int)]]

    def scenario_label(self, scenario: str) -> str:
        rows = self.tables["projection_summary"].query("scenario == @scenario")
        excluded = rows.get("headline", pd.Series()).eq(RAIN_ONLY)
        return scenario + (
            " (rain only)"
            if len(excluded) and excluded.all()
            else " (partly rain only)" * bool(excluded.any())
        )
