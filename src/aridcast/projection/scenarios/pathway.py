"""A scenario's changes through time, counted from the record's own climate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.interpolate import make_interp_spline

from aridcast.data.months import january
from aridcast.errors import InputError, some_of
from aridcast.features.weather import WeatherYears
from aridcast.projection.scenarios.change import Change

# A month with less than this share of the mean month's rain is too dry for its ratio to be trusted.
NEARLY_DRY = 0.25
MOST_RAIN_RATIO = 3
_NO_CHANGE = np.array([0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Pathway:
    """``table`` has one scenario's rows of a table of changes, sorted."""

    name: str
    table: pd.DataFrame
    first_month: int

    @classmethod
    def of(cls, table: pd.DataFrame, regions: Sequence[str], first_month: int) -> Self:
        name = table.scenario.iloc[0]
        named = set(table.region)
        if "" not in named and (absent := [r for r in regions if r not in named]):
            known = some_of(sorted(named))
            raise InputError(f"Scenario '{name}' has no changes for {absent[0]}. It has: {known}.")
        last = max(_years(period)[-1] for period in table.period.unique())
        if january(last + 1) - 1 <= first_month:
            raise InputError(
                f"Scenario '{name}' reaches its change by {last}, which must be after the end of "
                "the record."
            )
        table = table[table.region.isin(["", *regions])]
        return cls(name, table.sort_values(["model", "region", "period", "month"]), first_month)

    @property
    def models(self) -> int:
        return int(self.table.model.nunique())

    def change(self, region: str, climate: WeatherYears, months: np.ndarray) -> Change:
        """A region's own rows come before those for every region."""
        own = self.table[self.table.region == region]
        rows = own if len(own) else self.table[self.table.region == ""]
        values, periods = rows[["delta_t", "precip_ratio"]].to_numpy(), rows.period.to_numpy()
        baselines, changes = rows.baseline.to_numpy(), []
        for at in rows.groupby("model").indices.values():
            by_period = values[at].reshape(-1, 12, 2)
            if "precipitation" in climate.variables:
                rain = climate.usual[:, climate.variables.index("precipitation")]
                by_period[..., 1] = guarded(by_period[..., 1], rain)
            timing = baselines[at[0]], periods[at[::12]]
            changes.append(self._through_time(by_period, *timing, climate.period, months))
        return Change(*np.moveaxis(np.array(changes), -1, 0))

    def _through_time(
        self,
        values: np.ndarray,
        baseline: str,
        periods: np.ndarray,
        record: range,
        months: np.ndarray,
    ) -> np.ndarray:
        """(period, calendar month, 2) → (month, 2), along straight lines between the periods."""
        end = january(_years(periods[-1])[-1] + 1) - 1
        times = np.array([_moment(period) for period in periods])
        start = _moment(baseline) if baseline else self.first_month
        later = times > start
        if not later.any():
            raise InputError(
                f"In scenario '{self.name}', the middle of {periods[-1]} is not after "
                + (f"its baseline, {baseline}." if baseline else "the record. Add its 'baseline'.")
            )
        knots, changes = [start, *times[later]], [0 * values[0], *(values[later] - _NO_CHANGE)]
        if end > knots[-1]:
            # A period's mean stands at its middle, so the change goes on to the period's end.
            changes.append(changes[-1] * (end - start) / (knots[-1] - start))
            knots.append(end)
        line = make_interp_spline(knots, changes, k=1)
        # What changed between the baseline and the record is in the record's weather already.
        observed = line(np.mean(record)) if baseline else changes[0]
        reached = line(months.clip(None if baseline else start, end))
        now, then = reached[np.arange(len(months)), months % 12], observed[months % 12]
        ratio = (1 + now[:, 1]).clip(0) / (1 + then[:, 1]).clip(1 / MOST_RAIN_RATIO)
        return np.column_stack([now[:, 0] - then[:, 0], ratio])


def guarded(ratios: np.ndarray, usual_rain: np.ndarray) -> np.ndarray:
    """(..., calendar month). A nearly dry month takes the ratio of the other months' total."""
    wet, ratios = usual_rain > NEARLY_DRY * usual_rain.mean(), ratios.clip(max=MOST_RAIN_RATIO)
    if not wet.any():
        return np.ones_like(ratios)
    of_total = 1 + np.average(ratios[..., wet] - 1, -1, usual_rain[wet], keepdims=True)
    return np.where(wet, ratios, of_total)


def _years(period: str) -> list[int]:
    return [int(year) for year in period.split("-")]


def _moment(period: str) -> float:
    """The middle of a run of years, or the December of a single one."""
    first, *last = _years(period)
    return (january(first) + january(last[0] + 1) - 1) / 2 if last else january(first + 1) - 1
