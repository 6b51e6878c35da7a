"""How large a model's errors are through the year."""

import numpy as np


def error_spread(months: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Root-mean-square error for each calendar month, from it and its two neighbours.

    Errors are several times larger in the growing season, and a short record has only two or
    three of each month. A month with none nearby takes the spread of the whole year.
    """
    apart = (months[None, :] - np.arange(12)[:, None]) % 12
    nearby = np.isin(apart, (11, 0, 1))
    nearby[~nearby.any(axis=1)] = True
    return np.sqrt((nearby * errors**2).sum(axis=1) / nearby.sum(axis=1))
