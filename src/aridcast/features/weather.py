"""Future weather for each chain, before any scenario changes it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.features.draws import Stream, chain_generators
from aridcast.features.transform import Transform

MOST_YEARS = 30


@dataclass(frozen=True, eq=False)
class WeatherYears:
    """The years that one region's chains draw from. Each begins in the same month as ``origin``."""

    origin: int
    years: np.ndarray  # (year, month, driver)

    def draw(self, months: np.ndarray, chains: range, seed: int) -> np.ndarray:
        """(chain, month, driver). A chain draws the same years in every region and scenario."""
        year, month = np.divmod(months - self.origin, 12)
        generators = chain_generators(seed, Stream.WEATHER, chains)
        drawn = np.stack([g.integers(len(self.years), size=year[-1] + 1) for g in generators])
        return self.years[drawn[:, year], month]


def average_weather(panel: Panel, transforms: Mapping[str, Transform]) -> dict[str, WeatherYears]:
    """A single year: the calendar-month means."""
    origin = panel.span.start - panel.span.start % 12
    return {r: WeatherYears(origin, t.climatology[None, :, 1:]) for r, t in transforms.items()}


def observed_weather(panel: Panel, transforms: Mapping[str, Transform]) -> dict[str, WeatherYears]:
    """The latest years that regions share, cut in the driest month so wet seasons stay whole."""
    cut = 0
    if "precipitation" in panel.drivers:
        rain = panel.variables.index("precipitation")
        cut = int(np.mean([t.climatology[:, rain] for t in transforms.values()], axis=0).argmin())
    first = max(series.start for series in panel.series.values())
    end = min(series.end for series in panel.series.values())
    end -= (end - cut) % 12
    count = min((end - first) // 12, MOST_YEARS)
    if count < 1:
        raise InputError("The regions' records share no whole year of weather to resample.")

    origin = panel.span.start - (panel.span.start - cut) % 12
    months = np.arange(end - 12 * count, end).reshape(count, 12)
    return {
        region: WeatherYears(origin, transforms[region].fill(series)[months - series.start, 1:])
        for region, series in panel.series.items()
    }


def earlier_years(months: np.ndarray, seen: range, steps_back: np.ndarray) -> np.ndarray:
    """The same calendar months in the years of ``seen``, which ``months`` come after.

    Step 0 puts the first month in the last of those years. Steps and runs of months that leave
    them wrap around.
    """
    whole = len(seen) // 12 * 12
    return seen.stop - whole + (months - seen.stop - 12 * (steps_back + 1)) % whole
