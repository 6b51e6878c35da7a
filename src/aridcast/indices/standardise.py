"""Monthly amounts → a standardised index. Arrays are (series, month) from the month ``start``."""

import numpy as np
from scipy.special import ndtri

from aridcast.indices.distributions import DISTRIBUTIONS

# One month in a thousand: no record is long enough to tell rarer ones apart.
BOUND = 3.09
# Series are worked on this many at a time, which keeps the temporary arrays in the cache.
_CHUNK = 64


def running_sums(values: np.ndarray, scale: int) -> np.ndarray:
    """Of each month and those before it. One gap leaves ``scale`` sums unknown."""
    sums = np.full(values.shape, np.nan)
    if scale <= values.shape[-1]:
        windows = np.lib.stride_tricks.sliding_window_view(values, scale, axis=-1)
        np.einsum("...w->...", windows, out=sums[..., scale - 1 :])
    return sums


def by_calendar_month(values: np.ndarray, start: int, years: range | None = None) -> np.ndarray:
    """(series, calendar month, year), with NaN outside the record. Only ``years``, if given."""
    padding = (start % 12, -(start + values.shape[-1]) % 12)
    table = np.pad(values, ((0, 0), padding), constant_values=np.nan).reshape(len(values), -1, 12)
    if years is not None:
        table = table[:, max(years.start - start // 12, 0) : max(years.stop - start // 12, 0)]
    return table.swapaxes(1, 2)


def fit_parameters(
    sums: np.ndarray, start: int, years: range | None = None, index: str = "spei"
) -> np.ndarray:
    """(series, calendar month, 3), from the sums that end in the calibration ``years``."""
    chunks = (sums[first : first + _CHUNK] for first in range(0, len(sums), _CHUNK))
    samples = (np.ascontiguousarray(by_calendar_month(chunk, start, years)) for chunk in chunks)
    return np.concatenate([DISTRIBUTIONS[index].fit(sample) for sample in samples])


def standardise(
    sums: np.ndarray, start: int, parameters: np.ndarray, index: str = "spei"
) -> np.ndarray:
    """The index, clipped at ±BOUND."""
    result, months = np.empty(sums.shape), slice(start % 12, start % 12 + sums.shape[-1])
    for first in range(0, len(sums), _CHUNK):
        rows = slice(first, first + _CHUNK)
        by_year = by_calendar_month(sums[rows], start).swapaxes(1, 2)
        values = index_of(by_year, parameters[rows, None], index)
        result[rows] = values.reshape(len(values), -1)[:, months]
    return result


def index_of(sums: np.ndarray, parameters: np.ndarray, index: str = "spei") -> np.ndarray:
    """Each sum under the parameters that line up with it."""
    return ndtri(DISTRIBUTIONS[index].probability(sums, parameters)).clip(-BOUND, BOUND)
