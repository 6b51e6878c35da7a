"""One linear autoregression for all regions."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from aridcast.features.windows import examples, learnable_months
from aridcast.models.linear.terms import Training

ORDER = 48
# Only enough to keep a short or very smooth record solvable.
PENALTY = 0.1


def fit(regions: Sequence[Training]) -> list[np.ndarray]:
    parts = [
        examples(s, transform, learnable_months(s, min(ORDER, len(s.values) // 3)), ORDER)
        for s, transform in regions
    ]
    windows, targets = (np.concatenate(arrays, dtype=float) for arrays in zip(*parts, strict=True))
    weights = np.zeros((12, ORDER, regions[0].variables))
    weights[..., 0] = Ridge(PENALTY, fit_intercept=False).fit(windows[..., 0], targets).coef_
    return [weights] * len(regions)
