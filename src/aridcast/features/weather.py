"""Future weather for each chain, before any scenario changes it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aridcast.data.months import january
from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.features.climatology import calendar_means
from aridcast.features.draws import Stream, chain_generators

MOST_YEARS = 30


@dataclass(frozen=True, eq=False)
class WeatherYears:
    """The years that one region's chains draw from. Each begins in the same month as ``origin``.

    They stand for the climate of the months in ``period``.
    """

    variables: tuple[str, ...]
    origin: int
    years: np.ndarray  # (year, month, variable)
    period: range

    @cached_property
    def usual(self) -> np.ndarray:
        """(calendar month, variable)"""
        return np.roll(self.years.mean(axis=0), self.origin % 12, axis=0)

    def draw(self, months: np.ndarray, chains: range, seed: int) -> np.ndarray:
        """(chain, month, variable). A chain draws the same years in every region and scenario.

        A stationary bootstrap (Politis and Romano, 1994): a year is mostly followed by the one that
        did follow it, so dry spells last as they did. The last year is followed by the first.
        """
        year, month = np.divmod(months - self.origin, 12)
        count, numbers = len(self.years), np.arange(year[-1] + 1)
        if count == 1:
            return np.tile(self.years[0, month], (len(chains), 1, 1))
        generators = chain_generators(seed, Stream.WEATHER, chains)
        jump, landing = np.stack([g.random((len(numbers), 2)) for g in generators]).transpose(
            2, 0, 1
        )
        began = np.maximum.accumulate(np.where(jump < count**-0.5, numbers, 0), axis=1)
        first = (count * np.take_along_axis(landing, began, axis=1)).astype(int)
        return self.years[((first + numbers - began) % count)[:, year], month]


def average_weather(filled: Panel) -> dict[str, WeatherYears]:
    """A single year: the calendar-month means."""
    origin = january(filled.span.start // 12)
    return {
        region: WeatherYears(
            filled.variables, origin, calendar_means(s)[None], range(s.start, s.end)
        )
        for region, s in filled.series.items()
    }


def observed_weather(filled: Panel) -> dict[str, WeatherYears]:
    """The latest years that regions share, cut in the driest month so wet seasons stay whole."""
    cut, everywhere = 0, filled.series.values()
    if "precipitation" in filled.variables:
        rain = filled.variables.index("precipitation")
        cut = int(np.mean([calendar_means(s)[:, rain] for s in everywhere], axis=0).argmin())
    first, end = max(s.start for s in everywhere), min(s.end for s in everywhere)
    end -= (end - cut) % 12
    count = min((end - first) // 12, MOST_YEARS)
    if count < 1:
        raise InputError("The regions' records share no whole year of weather to resample.")

    period = range(end - 12 * count, end)
    months = np.reshape(period, (count, 12))
    return {
        region: WeatherYears(filled.variables, period.start, series.at(months), period)
        for region, series in filled.series.items()
    }


def earlier_years(months: np.ndarray, seen: range, steps_back: np.ndarray) -> np.ndarray:
    """The same calendar months in the years of ``seen``, which ``months`` come after.

    Step 0 puts the first month in the last of those years. Steps and runs of months that leave
    them wrap around.
    """
    whole = len(seen) // 12 * 12
    return seen.stop - whole + (months - seen.stop - 12 * (steps_back + 1)) % whole
