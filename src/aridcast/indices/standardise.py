"""Monthly amounts → a standardised index. Arrays are (series, month) from the month ``start``."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.special import ndtri

from aridcast.executor import worker_count
from aridcast.indices.distributions import DISTRIBUTIONS

# One month in a thousand: no record is long enough to tell rarer ones apart.
BOUND = 3.09
# Series are worked on this many at a time, which keeps the temporary arrays in the cache.
_CHUNK = 128


def running_sums(values: np.ndarray, scale: int) -> np.ndarray:
    """Of each month and those before it. One gap leaves ``scale`` sums unknown."""

    def summed(rows: slice) -> np.ndarray:
        # Sums of 1, 2, 4, ... months make up any scale in a few passes.
        block = np.pad(values[rows], ((0, 0), (scale - 1, 0)), constant_values=np.nan)
        total, done = 0, 0
        for length in (2**bit for bit in range(scale.bit_length())):
            if scale & length:
                total, done = total + block[:, done : done + values.shape[1]], done + length
            if done < scale:
                block = block[:, :-length] + block[:, length:]
        return np.asarray(total)

    return _in_chunks(summed, values.shape)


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

    def fitted(rows: slice) -> np.ndarray:
        return DISTRIBUTIONS[index].fit(by_calendar_month(sums[rows], start, years).copy())

    return _in_chunks(fitted, (len(sums), 12, 3))


def standardise(
    sums: np.ndarray, start: int, parameters: np.ndarray, index: str = "spei"
) -> np.ndarray:
    """The index, clipped at ±BOUND."""

    def indexed(rows: slice) -> np.ndarray:
        by_year = by_calendar_month(sums[rows], start).swapaxes(1, 2)
        values = index_of(by_year, parameters[rows, None], index).reshape(len(by_year), -1)
        return values[:, start % 12 : start % 12 + sums.shape[1]]

    return _in_chunks(indexed, sums.shape)


def index_of(sums: np.ndarray, parameters: np.ndarray, index: str = "spei") -> np.ndarray:
    """Each sum under the parameters that line up with it."""
    return ndtri(DISTRIBUTIONS[index].probability(sums, parameters)).clip(-BOUND, BOUND)


def _in_chunks(compute: Callable[[slice], np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """NumPy releases the interpreter's lock, so threads put every core to work."""
    if shape[0] <= _CHUNK:
        return compute(slice(None))
    result, chunks = np.empty(shape), [slice(n, n + _CHUNK) for n in range(0, shape[0], _CHUNK)]
    with ThreadPoolExecutor(worker_count(None)) as pool:
        list(pool.map(lambda rows: np.copyto(result[rows], compute(rows)), chunks))
    return result
