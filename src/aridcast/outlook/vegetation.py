"""A vegetation forecast against the normal: terciles of months and seasons, and the status."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from aridcast.data.months import as_dates
from aridcast.data.quality import INDEX_RANGE
from aridcast.features.normals import TERCILE, Normals, new_year_deviation
from aridcast.features.seasons import growing_seasons, next_to_end, season_name
from aridcast.features.transform import Transform
from aridcast.outlook.region import RegionForecast

CLASSES = ("below_normal", "near_normal", "above_normal")
RECENT_RAIN_MONTHS = 3
SEASON_COLUMNS = [
    *("region", "season", "start", "end", "months_past", "total", "lower", "upper"),
    *("normal", *CLASSES, "tercile_low", "tercile_high"),
]


@dataclass(frozen=True, eq=False)
class VegetationForecast(RegionForecast):
    rain_effect: np.ndarray  # the part of the path that a rain outlook made

    @cached_property
    def _normals(self) -> Normals:
        return Normals.of(self.record, self.variables[0])

    @cached_property
    def _usual(self) -> Transform:
        return Transform.fit(self.record, self.record.end)

    def monthly(self) -> pd.DataFrame:
        normals, season = self._normals, self.months % 12
        return self.band(*INDEX_RANGE).assign(
            **_terciles(self.path, self.spread, normals.mean[season], normals.deviation[season]),
            rain_outlook_effect=self.rain_effect.round(7) + 0.0,
        )

    def seasons(self) -> Iterator[dict[str, object]]:
        """The total of each growing season that is under way or comes next."""
        filled = self._usual.fill(self.record)
        for season in growing_seasons(self._normals.smoothed):
            months = np.array(next_to_end(season, self.recent.end))
            past, coming = months[months < self.recent.end], np.isin(self.months, months)
            so_far = self.recent.at(past)[:, 0]
            # A month that passed unmeasured is as unknown as any year's.
            gaps = past[np.isnan(so_far)] % 12
            total = np.nansum(so_far) + self._normals.mean[gaps].sum() + self.path[coming].sum()
            weights = self.spread * coming
            variance = weights @ self.forecaster.backtest.error_correlation @ weights
            spread = np.sqrt(variance + self._normals.deviation[gaps].sum() ** 2)

            starts = np.flatnonzero(self.record.months % 12 == season.start)
            starts = starts[starts + len(season) <= len(filled)]
            totals = filled[starts[:, None] + np.arange(len(season)), 0].sum(axis=1)
            deviation = new_year_deviation(totals.var(), len(totals))
            first, last = as_dates(months[[0, -1]])
            yield {
                "region": self.region,
                "season": season_name(season),
                "start": first,
                "end": last,
                "months_past": len(past),
                "total": total,
                "lower": total - self.sigmas * spread,
                "upper": total + self.sigmas * spread,
                **_terciles(total, spread, totals.mean(), deviation),
            }

    def status(self) -> dict[str, object]:
        """The last measured month, and the rain that led up to it."""
        month, value = self.recent.end - 1, self.recent.values[-1, 0]
        normal, deviation = self._normals.mean[month % 12], self._normals.deviation[month % 12]
        departure = (value - normal) / deviation
        status = {
            **self.last_month(),
            "normal": normal,
            "percentile": 100 * ndtr(departure),
            "status": CLASSES[np.searchsorted([-TERCILE, TERCILE], departure)].replace("_", " "),
        }
        if "precipitation" in self.variables:
            months, rain = (
                month - np.arange(RECENT_RAIN_MONTHS),
                self.variables.index("precipitation"),
            )
            status["rain_3_months"] = self.recent.at(months)[:, rain].sum()
            status["normal_rain_3_months"] = self._usual.climatology[months % 12, rain].sum()
        return status


def _terciles(
    mean: np.ndarray, spread: np.ndarray, normal: np.ndarray, deviation: np.ndarray
) -> dict[str, np.ndarray]:
    low, high = normal - TERCILE * deviation, normal + TERCILE * deviation
    below, above = ndtr((low - mean) / spread), ndtr((mean - high) / spread)
    chances = dict(zip(CLASSES, (below, (1 - below - above).clip(0), above), strict=True))
    return {"normal": normal, **chances, "tercile_low": low, "tercile_high": high}
