"""An anomaly as a response to past weather, plus a Gaussian process in time.

The process is the sum of noise, three kinds of persistence and a slowly drifting seasonal cycle.
Their variances, and one for each driver's coefficients, maximise the posterior: first for all
regions together, then for each near that. A record thus sets its own amount of smoothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from aridcast.features.windows import learnable_months
from aridcast.models.linear.terms import ALL_YEAR, MEMORY, Training, fading

PERSISTENCE_MONTHS = (1.5, 6, 60)
DRIFT_MONTHS = 100
DRIVER_HALF_LIVES = (0.3, 1, 3, 8)
# Noise, the three kinds of persistence, and the drift.
PRIOR_VARIANCES = (0.3, 0.3, 0.15, 0.1, 0.1)
PRIOR_COEFFICIENT_VARIANCE = 0.01
PRIOR_LOG_DEVIATION = 1.5
FILTER_MONTHS = 60
# The cost of a fit grows with the cube of its months.
MOST_MONTHS = 360

_PARTS = len(PRIOR_VARIANCES)


def _correlations() -> np.ndarray:
    """(part, months apart)"""
    apart = np.arange(MOST_MONTHS)
    same_season = np.exp(-2 * (np.sin(np.pi * apart / 12) / (np.pi / 6)) ** 2)
    persistence = [np.exp(-apart / months) for months in PERSISTENCE_MONTHS]
    return np.array([apart == 0, *persistence, same_season * np.exp(-apart / DRIFT_MONTHS)])


_CORRELATIONS = _correlations()


def covariance_by_distance(variances: np.ndarray) -> np.ndarray:
    # The seasonal means came from these same months, so each is left free.
    return variances @ _CORRELATIONS + (np.arange(MOST_MONTHS) % 12 == 0)


def shared(evidence: np.ndarray) -> np.ndarray:
    """By region. The other regions together count as much as a region's own record."""
    return evidence + (evidence.sum(axis=0) - evidence) / max(len(evidence) - 1, 1)


class _Region(NamedTuple):
    terms: np.ndarray
    drivers: np.ndarray  # of each term, from 0
    months: np.ndarray
    inputs: np.ndarray
    targets: np.ndarray

    @property
    def apart(self) -> np.ndarray:
        return np.abs(self.months[:, None] - self.months)

    def process_covariance(self, variances: np.ndarray) -> np.ndarray:
        return covariance_by_distance(variances[:_PARTS])[self.apart]

    def coefficient_variances(self, variances: np.ndarray) -> np.ndarray:
        return variances[_PARTS + self.drivers]


def fit(trainings: Sequence[Training]) -> list[np.ndarray]:
    regions = [_prepare(training) for training in trainings]
    prior = [*PRIOR_VARIANCES, *[PRIOR_COEFFICIENT_VARIANCE] * (trainings[0].variables - 1)]
    variances = [_likeliest(regions, np.array(prior), PRIOR_LOG_DEVIATION)]
    if len(regions) > 1:
        variances = [_likeliest([r], variances[0], PRIOR_LOG_DEVIATION / 2) for r in regions]

    precisions, moments = map(np.array, zip(*map(_evidence, regions, variances), strict=True))
    return list(map(_weights, regions, variances, shared(precisions), shared(moments)))


def _prepare(training: Training) -> _Region:
    kinds = [
        (driver, fading(half_life), shape)
        for driver in range(1, training.variables)
        for half_life in DRIVER_HALF_LIVES
        for shape in (ALL_YEAR, *training.seasonal_shapes())
    ]
    terms = np.reshape(
        [training.term(*kind) for kind in kinds], (len(kinds), 12, MEMORY, training.variables)
    )
    months = learnable_months(training.series, lead_in=0)
    months = months[months > months[-1] - MOST_MONTHS]
    drivers = np.array([driver - 1 for driver, *_ in kinds], int)
    return _Region(terms, drivers, months, *training.regression(terms, months))


def _likeliest(regions: Sequence[_Region], prior: np.ndarray, log_deviation: float) -> np.ndarray:
    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        away = (logs - np.log(prior)) / log_deviation
        costs, slopes = zip(*(_surprise(region, np.exp(logs)) for region in regions), strict=True)
        return away @ away / 2 + sum(costs), away / log_deviation + np.exp(logs) * sum(slopes)

    # The bounds keep the covariance well conditioned on a record without noise.
    found = optimize.minimize(
        cost,
        np.log(prior),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-12, 3)] * len(prior),
        options={"maxiter": 20, "ftol": 1e-4},
    )
    return np.exp(found.x)


def _surprise(region: _Region, variances: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log likelihood, less a constant, and its slope in each variance."""
    inputs, targets = region.inputs, region.targets
    response = (inputs * region.coefficient_variances(variances)) @ inputs.T
    factor = linalg.cho_factor(region.process_covariance(variances) + response)
    inverse = linalg.cho_solve(factor, np.eye(len(targets)))
    solved = inverse @ targets
    by_cell = (inverse - np.outer(solved, solved)) / 2
    by_distance = np.bincount(region.apart.ravel(), by_cell.ravel(), MOST_MONTHS)
    by_term = (by_cell @ inputs * inputs).sum(axis=0)
    by_driver = np.bincount(region.drivers, by_term, len(variances) - _PARTS)
    cost = targets @ solved / 2 + np.log(np.diag(factor[0])).sum()
    return cost, np.concatenate([_CORRELATIONS @ by_distance, by_driver])


def _evidence(region: _Region, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both sides of the generalised least-squares equations for the response to weather."""
    whitened = np.linalg.solve(region.process_covariance(variances), region.inputs).T
    return whitened @ region.inputs, whitened @ region.targets


def _weights(
    region: _Region, variances: np.ndarray, precision: np.ndarray, moment: np.ndarray
) -> np.ndarray:
    """The response to weather, plus the best linear forecast of what it left unexplained."""
    prior_precision = np.diag(1 / region.coefficient_variances(variances))
    response = np.tensordot(np.linalg.solve(precision + prior_precision, moment), region.terms, 1)
    covariance = variances[:_PARTS] @ _CORRELATIONS[:, : FILTER_MONTHS + 1]
    gains = linalg.solve_toeplitz(covariance[:-1], covariance[1:])

    weights = np.zeros((12, MEMORY + FILTER_MONTHS, response.shape[-1]))
    weights[:, -MEMORY:] = response
    for lag, gain in enumerate(gains, start=1):
        weights[:, -lag, 0] += gain
        weights[:, -lag - MEMORY : -lag] -= gain * np.roll(response, lag, axis=0)
    return weights
