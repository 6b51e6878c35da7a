"""Growing seasons, read off the seasonal cycle, so that they suit any hemisphere and climate."""

import calendar

import numpy as np

from aridcast.data.months import january


def growing_seasons(cycle: np.ndarray) -> list[range]:
    """Runs of calendar months above the year's mean. A run may pass December, as 10 to 14 does.

    One month by itself counts only where no longer run exists.
    """
    green = cycle > cycle.mean() + 1e-9
    firsts = np.flatnonzero(green & ~np.roll(green, 1))
    runs = [range(first, first + np.roll(green, -first).argmin()) for first in firsts]
    return [run for run in runs if len(run) > 1] or runs


def next_to_end(season: range, month: int) -> range:
    """The months of the season that includes ``month``, or else of the next one."""
    start = january(-((season[-1] - month) // 12)) + season.start
    return range(start, start + len(season))


def season_name(season: range) -> str:
    return "-".join(calendar.month_abbr[month % 12 + 1] for month in (season[0], season[-1]))
