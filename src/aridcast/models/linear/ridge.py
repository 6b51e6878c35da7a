"""One ridge regression for all regions, on recent anomalies of the target and the drivers."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from aridcast.features.climatology import standardised
from aridcast.features.windows import learnable_months
from aridcast.models.linear.terms import SEASONAL_SHARE, Training, fading, lagged

PENALTY = 20


def fit(regions: Sequence[Training]) -> list[np.ndarray]:
    terms = [_terms(region) for region in regions]
    parts = [
        region.regression(own, learnable_months(region.series, lead_in=3))
        for region, own in zip(regions, terms, strict=True)
    ]
    # Regions share their weather, so each further one is worth less than a record of its own.
    ridge = Ridge(PENALTY * np.sqrt(len(regions)), fit_intercept=False)
    ridge.fit(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
    return [np.tensordot(ridge.coef_, own, 1) for own in terms]


def _terms(region: Training) -> np.ndarray:
    spread = np.log(region.transform.scale[:, 0])
    widening = SEASONAL_SHARE * standardised(spread - np.roll(spread, 1))
    terms = [region.term(0, lags) for lags in (lagged(1), lagged(2), fading(3) / 2, fading(12) / 3)]
    for driver in range(1, region.variables):
        terms += [region.term(driver, lags) for lags in (lagged(1), fading(2), fading(6))]
    for variable in range(region.variables):
        recent = fading(1) if variable else lagged(1)
        terms.append(region.term(variable, recent, widening))
    return np.array(terms)
