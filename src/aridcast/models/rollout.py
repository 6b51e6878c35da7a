"""The autoregressive MC-Dropout rollout, with chains as the batch."""

import numpy as np
from scipy.signal import lfilter

from aridcast.data.panel import Series
from aridcast.features.draws import Stream, chain_generators
from aridcast.features.windows import windows_before
from aridcast.models.fitted import Fitted
from aridcast.models.forecaster import Forecaster
from aridcast.models.recipe import Member
from aridcast.models.runner import backend, compiled_rollout

# Chains × months of the window × the network's size. On a CPU, what fits the cache is fastest.
BATCH_CELLS = {"cpu": 2400, "gpu": 240_000}


def roll_out(
    forecaster: Forecaster,
    region: str,
    history: Series,
    weather: np.ndarray,
    *,
    chains: range,
    seed: int,
    add_errors: bool | np.ndarray = False,
) -> np.ndarray:
    """(..., chain, month) of the target, from the month after ``history``.

    ``weather`` is (..., chain, month, driver) in the drivers' units. Its leading axes share each
    chain's random draws. Where ``add_errors`` holds along them, each month also gets an error like
    the out-of-fold ones, which later months build on. Chains take an ensemble's seeds in turn.
    """
    shape = weather.shape[:-1]
    generators = chain_generators(seed, Stream.DROPOUT, chains, region)
    keys = np.stack([g.integers(2**32, size=shape[-1], dtype=np.uint32) for g in generators])
    errors = np.zeros(shape, np.float32)
    if np.any(add_errors):
        months = history.end + np.arange(shape[-1])
        errors[add_errors] = _errors(forecaster, region, months, chains, seed)

    paths = np.empty(shape, np.float32)
    turns = np.broadcast_to(np.array(chains) % len(forecaster.members), shape[:-1])
    # One size for all, since each new one is compiled again.
    most = np.bincount(turns.ravel()).max()
    for turn, (member, fitted) in enumerate(forecaster.members.items()):
        largest = BATCH_CELLS[backend.device_name()] / (member.window * member.size)
        size, own = int(np.ceil(most / np.ceil(most / largest))), np.argwhere(turns == turn)
        for first in range(0, len(own), size):
            rows = tuple(np.resize(own[first : first + size], (size, own.shape[1])).T)
            draws = weather[rows], keys[rows[-1]], errors[rows]
            paths[rows] = _sample(member, fitted, region, history, *draws)
    return paths


def _errors(
    forecaster: Forecaster, region: str, months: np.ndarray, chains: range, seed: int
) -> np.ndarray:
    generators = chain_generators(seed, Stream.ERRORS, chains, region)
    noise = np.stack([g.standard_normal(len(months)) for g in generators])
    persistence = forecaster.backtest.error_persistence
    noise[:, 1:] *= np.sqrt(1 - persistence**2)
    return lfilter([1], [1, -persistence], noise) * forecaster.error_spread(region)[0, months % 12]


def _sample(
    member: Member,
    fitted: Fitted,
    region: str,
    history: Series,
    weather: np.ndarray,
    keys: np.ndarray,
    errors: np.ndarray,
) -> np.ndarray:
    fit, (size, steps, drivers) = fitted.regions[region], weather.shape
    transform, months = fit.transform, history.end + np.arange(steps)
    lags = max(member.window, fit.linear.shape[1])
    [past] = windows_before(history, transform, months[:1], lags)
    features = np.empty((lags + steps, size, past.shape[1] - 1), np.float32)
    features[:lags] = past[:, None, 1:]
    features[lags:, :, :drivers] = transform.scale_drivers(weather, months).swapaxes(0, 1)
    features[lags:, :, drivers:] = transform.season[months % 12, None]

    # The linear part's response to weather needs no loop.
    weights = np.pad(fit.linear, ((0, 0), (lags - fit.linear.shape[1], 0), (0, 0)))[months % 12]
    known = (errors / transform.target_unit[months % 12]).T
    for driver in range(drivers * fit.linear.any()):
        banded, step = np.zeros((steps, lags + steps), np.float32), np.arange(steps)[:, None]
        banded[step, step + np.arange(lags)] = weights[..., 1 + driver]
        known += banded @ np.ascontiguousarray(features[..., driver])

    roll = compiled_rollout(member, past.shape[1], fitted.networks[fit.network])
    inputs = np.tile(past[:, :1], size), features[lags - member.window :], weights[..., 0], known
    scaled = roll(*(np.ascontiguousarray(part, np.float32) for part in inputs), keys.T.copy())
    with np.errstate(over="ignore"):
        return transform.unscale_target(scaled.T, months)
