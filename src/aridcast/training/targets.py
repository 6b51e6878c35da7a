"""The held-out observations that every candidate of a study is scored against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from aridcast.data.panel import Panel
from aridcast.features.folds import Fold
from aridcast.features.normals import Normals


@dataclass(frozen=True, eq=False)
class Targets:
    """``rows`` has a fold, region, period and origin for each row of a candidate's Predictions.

    The arrays are (row, lead). The normals are those of the row's training months.
    """

    rows: pd.DataFrame
    regions: tuple[str, ...]
    observed: np.ndarray  # NaN where not measured, and for test months outside the test
    climatology: np.ndarray
    smoothed: np.ndarray
    deviation: np.ndarray
    low: np.ndarray
    error_scale: np.ndarray

    @classmethod
    def of(cls, panel: Panel, folds: Sequence[Fold], test_start: int, leads: int) -> Self:
        numbers = {region: number for number, region in enumerate(panel.series)}
        rows, arrays = [], []
        for fold in folds:
            for region in fold.regions:
                series = panel.series[region]
                normals = Normals.of(series.before(fold.fit_end), panel.target, leads)
                for period, origins in fold.origins(series).items():
                    months = origins[:, None] + np.arange(leads)
                    visible = series if period == "test" else series.before(test_start)
                    usual = np.array(
                        [normals.mean, normals.smoothed, normals.deviation, normals.low]
                    )
                    error_scale = normals.error_scale[np.arange(leads), months % 12]
                    arrays.append([visible.at(months)[..., 0], *usual[:, months % 12], error_scale])
                    rows += [(fold.name, region, numbers[region], period, m) for m in origins]
        table = pd.DataFrame(rows, columns=["fold", "region", "number", "period", "origin"])
        return cls(table, tuple(panel.series), *np.concatenate(arrays, axis=1))

    @property
    def region_numbers(self) -> np.ndarray:
        return self.rows.number.to_numpy()

    def scored(self, period: str, lead: int = 1) -> np.ndarray:
        """Which rows of a period have a measurement at that lead."""
        return (self.rows.period == period).to_numpy() & np.isfinite(self.observed[:, lead - 1])
