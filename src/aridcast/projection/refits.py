"""A model's response to weather, refitted on resampled years.

The model runs free through the record. What it misses is regressed on the weather, the month's own
included, which a forecast cannot use. That regression corrects what a scenario changes, and the
mean miss corrects the level.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.signal import lfilter

from aridcast.data.panel import Panel, Series
from aridcast.errors import NoModelError
from aridcast.features.climatology import calendar_means, standardised
from aridcast.features.draws import Stream, chain_generators
from aridcast.features.transform import Transform
from aridcast.models.chains import Start
from aridcast.models.forecaster import Forecaster
from aridcast.models.linear.gaussian_process import MOST_MONTHS, covariance_by_distance, shared
from aridcast.models.linear.terms import ALL_YEAR, Training
from aridcast.models.prediction import predict

REFITS = 200
# In months. Zero is the month itself.
HALF_LIVES = (0, 1, 3, 8)
# The parts of the Gaussian process, as shares of the variance of what the model misses.
PROCESS_SHARES = np.array([0.2, 0.4, 0.3, 0.3, 0.05])
PRIOR_DEVIATION = 0.1
# A chain starts from measurements, so the error in its level builds up with this half-life.
SETTLING_MONTHS = 6


def is_detrended(chains: np.ndarray) -> np.ndarray:
    """Chains take the refits in turn, and every other refit leaves a linear trend free."""
    return chains % 2 == 1


@dataclass(frozen=True, eq=False)
class Refits:
    """One region's. ``years`` is how many they were drawn from."""

    transform: Transform
    coefficients: np.ndarray  # (refit, half-life, calendar month, driver)
    level: np.ndarray  # by calendar month
    years: int

    def corrected(
        self,
        paths: np.ndarray,
        weather: np.ndarray,
        unchanged: np.ndarray,
        start: int,
        chains: range,
    ) -> np.ndarray:
        """(chain, month) paths, made under ``weather`` instead of ``unchanged``."""
        transform, months = self.transform, start + np.arange(paths.shape[1])
        scaled = transform.scale_target(paths, months)
        scaled += self.level[months % 12] * (1 - 0.5 ** ((months - start) / SETTLING_MONTHS))
        if weather is not unchanged:
            after, before = (transform.scale_drivers(w, months) for w in (weather, unchanged))
            own = self.coefficients[np.array(chains) % REFITS]
            for number, memory in enumerate(_memories(after - before)):
                scaled += np.einsum("cmd,cmd->cm", memory, own[:, number, months % 12])
        return transform.unscale_target(scaled, months)


class _Regression(NamedTuple):
    transform: Transform
    shapes: np.ndarray  # (shape, calendar month): the ways for a coefficient to vary
    level: np.ndarray
    years: np.ndarray
    products: np.ndarray  # (detrended, year, term, term): the last term is the target


def fit_refits(forecaster: Forecaster, history: Panel, seed: int) -> dict[str, Refits]:
    """Each refit counts half of the years twice, the same years in every region.

    Such half-samples vary as much as whole records would. Each also draws its prior's centre, so
    that what the record cannot tell stays uncertain.
    """
    starts = []
    steps = min(MOST_MONTHS, max(len(series.values) for series in history.series.values()))
    for region, series in history.series.items():
        months = max(series.start, series.end - steps) + np.arange(steps)
        starts.append(Start(region, series, months[:1], series.at(months[None])[..., 1:]))
    paths = predict(forecaster, starts)
    if not np.isfinite(paths).all():
        raise NoModelError(f"{forecaster.recipe.name} cannot project: run free, it diverges.")
    regressions = [_regression(history, *pair) for pair in zip(starts, paths, strict=True)]

    years = np.unique(np.concatenate([own.years for own in regressions]))
    terms = regressions[0].products.shape[-1]
    products = np.zeros((len(regressions), 2, len(years), terms, terms))
    for padded, own in zip(products, regressions, strict=True):
        padded[:, np.searchsorted(years, own.years)] = own.products

    [random] = chain_generators(seed, Stream.REFITS, range(1))
    halves = random.permuted(np.tile(np.arange(len(years)) < len(years) // 2, (REFITS, 1)), axis=1)
    counts = halves / halves.mean()
    centres = random.standard_normal((REFITS, terms - 1, 1)) / PRIOR_DEVIATION
    prior, kind = np.eye(terms - 1) / PRIOR_DEVIATION**2, is_detrended(np.arange(REFITS))
    refits = {}
    for region, own, evidence in zip(history.series, regressions, shared(products), strict=True):
        sums = np.tensordot(counts, evidence, (1, 1))[np.arange(REFITS), kind.astype(int)]
        solved = np.linalg.solve(sums[:, :-1, :-1] + prior, sums[:, :-1, -1:] + centres)
        by_shape = solved.reshape(REFITS, len(HALF_LIVES), len(own.shapes), len(history.drivers))
        refits[region] = Refits(own.transform, own.shapes.T @ by_shape, own.level, len(own.years))
    return refits


def _regression(history: Panel, start: Start, path: np.ndarray) -> _Regression:
    series, [months] = start.series, start.months
    transform = Transform.fit(series, series.end, "anomaly", history.variables)
    shapes = np.array([ALL_YEAR, *Training(series, transform).seasonal_shapes()])
    values = series.at(months)
    missed = transform.scale_target(values[:, 0], months) - transform.scale_target(path[0], months)
    weather = np.nan_to_num(transform.scale_drivers(values[:, 1:], months))
    terms = np.einsum("hmd,sm->mhsd", [*_memories(weather)], shapes[:, months % 12])
    measured = np.isfinite(missed)
    table = np.column_stack([terms.reshape(len(months), terms[0].size), missed])[measured]

    months = months[measured]
    by_distance = covariance_by_distance(PROCESS_SHARES * max(np.nanvar(missed), 1e-6))
    covariance, trend = by_distance[np.abs(months[:, None] - months)], standardised(months)
    years, products = np.unique(months // 12), []
    for free in (0, 100 * np.outer(trend, trend)):
        # Whitened months are independent, so that years can be left out.
        whitened = linalg.solve_triangular(np.linalg.cholesky(covariance + free), table, lower=True)
        by_year = (whitened[months // 12 == year] for year in years)
        products.append([rows.T @ rows for rows in by_year])
    level = calendar_means(Series(start.origins[0], missed[:, None]))[:, 0]
    return _Regression(transform, shapes, level, years, np.array(products))


def _memories(anomalies: np.ndarray) -> Iterator[np.ndarray]:
    """Fading sums of (..., month, driver), each with the variance of one month."""
    for half_life in HALF_LIVES:
        kept = 0.5 ** (1 / half_life) if half_life else 0.0
        yield lfilter([np.sqrt(1 - kept**2)], [1, -kept], anomalies, axis=-2)
