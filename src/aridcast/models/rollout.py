"""The autoregressive MC-Dropout rollout, with chains as the batch."""

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.draws import Stream, chain_generators
from aridcast.models.chains import Chains, Start
from aridcast.models.fitted import Fitted
from aridcast.models.forecaster import Forecaster
from aridcast.models.recipe import Member
from aridcast.models.runner import compiled


def roll_out(
    forecaster: Forecaster,
    region: str,
    history: Series,
    weather: np.ndarray,
    *,
    chains: range,
    seed: int,
    add_errors: bool = False,
) -> np.ndarray:
    """(chain, month) of the target, from the month after ``history``.

    ``weather`` is (chain, month, driver), in the drivers' units. With ``add_errors``, each month
    also gets a draw of the model's out-of-fold error, which later months then build on. Chains
    take the networks of a seed ensemble in turn.
    """
    steps = weather.shape[1]
    generators = chain_generators(seed, Stream.DROPOUT, chains, region)
    keys = np.stack([g.integers(2**32, size=steps, dtype=np.uint32) for g in generators])
    errors = np.zeros(keys.shape)
    if add_errors:
        generators = chain_generators(seed, Stream.ERRORS, chains, region)
        spread = forecaster.error_spread(region)[0, (history.end + np.arange(steps)) % 12]
        errors[:] = [spread * g.standard_normal(steps) for g in generators]

    paths = np.empty(keys.shape)
    for turn, (member, fitted) in enumerate(forecaster.members.items()):
        own = np.array(chains) % len(forecaster.members) == turn
        start = Start(region, history, np.full(own.sum(), history.end), weather[own])
        paths[own] = _sample(member, fitted, start, keys[own], errors[own])
    return paths


def _sample(
    member: Member, fitted: Fitted, start: Start, keys: np.ndarray, errors: np.ndarray
) -> np.ndarray:
    fit, batch = fitted.regions[start.region], Chains(fitted.regions, [start], member.window)
    sample = compiled(member, batch.features.shape[-1], fitted.networks[fit.network], sampling=True)
    scaled_errors = errors / fit.transform.target_unit[start.months % 12]
    return batch.run(lambda windows, step: sample(windows, keys[:, step]), scaled_errors)[0]
