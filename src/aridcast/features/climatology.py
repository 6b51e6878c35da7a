"""Estimates of the seasonal cycle and its spread. Arrays are (calendar month, variable)."""

import numpy as np

from aridcast.data.panel import Series

# A harmonic is halved where its power is this many times what noise alone would give it.
HARMONIC_CAUTION = 2
# A calendar month's variance can be zero, so it takes this share of the whole year's.
YEARLY_VARIANCE_SHARE = 0.05


def calendar_means(series: Series) -> np.ndarray:
    """A calendar month that was never measured lies on the line between its neighbours."""
    means = np.empty((12, series.values.shape[1]))
    for column, values in enumerate(series.values.T):
        known = ~np.isnan(values)
        counts = np.bincount(series.months[known] % 12, minlength=12)
        sums = np.bincount(series.months[known] % 12, values[known], minlength=12)
        measured = np.flatnonzero(counts)
        means[:, column] = np.interp(
            np.arange(12), measured, sums[measured] / counts[measured], period=12
        )
    return means


def smoothed_means(series: Series) -> np.ndarray:
    """The calendar means, with each harmonic shrunk by how far it stands out of the noise."""
    harmonics = np.fft.rfft(calendar_means(series), axis=0)
    # From month-to-month changes: slow anomalies do not roughen the cycle.
    roughness = np.diff(np.nan_to_num(departures(series)), axis=0).var(axis=0) / 2
    noise = HARMONIC_CAUTION * 12 * roughness / max(len(series.values) / 12 - 1, 1)
    power = np.abs(harmonics[2:]) ** 2
    harmonics[2:] *= np.divide(power, power + noise, out=np.ones_like(power), where=power > 0)
    return np.fft.irfft(harmonics, axis=0)


def calendar_variances(series: Series) -> np.ndarray:
    """Of the departures from the calendar means, smoothed over neighbouring months."""
    own = calendar_means(Series(series.start, departures(series) ** 2))
    nearby = own / 2 + (np.roll(own, 1, axis=0) + np.roll(own, -1, axis=0)) / 4
    return (1 - YEARLY_VARIANCE_SHARE) * nearby + YEARLY_VARIANCE_SHARE * own.mean(axis=0)


def lag_one_correlation(anomalies: np.ndarray) -> float:
    """Gaps count as no anomaly."""
    known = np.nan_to_num(anomalies)
    return float(known[1:] @ known[:-1] / (known @ known)) if known.any() else 0.0


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-9)


def departures(series: Series) -> np.ndarray:
    return series.values - calendar_means(series)[series.months % 12]
