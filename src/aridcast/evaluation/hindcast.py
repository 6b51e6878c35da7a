"""Whether a free-running model follows the weather that it is given."""

from collections.abc import Sequence

import numpy as np

COMBINATIONS = 10_000


def confidence_in_weather(folds: Sequence[np.ndarray]) -> float:
    """The share of shuffles that do worse than the observed weather: one minus a p-value.

    Each fold has a summed squared error for each weather, the observed one first. A shuffle takes
    any one of them in each fold.
    """
    random = np.random.default_rng(0)
    excess = sum(random.choice(errors - errors[0], COMBINATIONS) for errors in folds)
    # Smaller differences than this are rounding.
    return float(np.mean(excess > 1e-5 * sum(errors[0] for errors in folds)))
