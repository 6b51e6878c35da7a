"""The autoregressive MC-Dropout rollout, with chains as the batch, on either Keras backend."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
from keras import ops

from aridcast.data.panel import Series
from aridcast.features.draws import Stream, chain_generators
from aridcast.features.windows import windows_before
from aridcast.models.forecaster import Forecaster, Weights
from aridcast.models.networks import build_sampler
from aridcast.models.recipe import Recipe

backend = importlib.import_module(f"aridcast.models.{keras.backend.backend()}_backend")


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
    also gets a draw of the model's out-of-fold error, which later months then build on.
    """
    fit = forecaster.regions[region]
    transform, steps = fit.transform, weather.shape[1]
    months = np.arange(history.end, history.end + steps)
    start = windows_before(history, transform, months[:1], forecaster.recipe.window)
    unknown_target = np.zeros((len(chains), steps, 1))
    known = transform.features(np.concatenate([unknown_target, weather], axis=-1), months)[..., 1:]

    generators = chain_generators(seed, Stream.DROPOUT, chains, region)
    keys = np.stack([g.integers(2**32, size=steps, dtype=np.uint32) for g in generators])
    errors = np.zeros((len(chains), steps), np.float32)
    if add_errors:
        generators = chain_generators(seed, Stream.ERRORS, chains, region)
        spread = fit.error_spread[months % 12] / transform.scale[0]
        errors[:] = [spread * g.standard_normal(steps) for g in generators]

    stepper = _stepper(forecaster.recipe, start.shape[-1])
    scaled = stepper.run(forecaster.weights(region), start, known, keys, errors)
    return transform.unscale_target(scaled)


class _Stepper:
    """Weights are arguments of the compiled step, so one trace serves every region."""

    def __init__(self, recipe: Recipe, features: int) -> None:
        self._stock = build_sampler(recipe, features)
        self._sampler = backend.accelerate(self._stock)
        self._step: Callable[..., Any] = backend.compile_function(self._advance)

    def run(
        self,
        weights: Weights,
        start: np.ndarray,
        known: np.ndarray,
        keys: np.ndarray,
        errors: np.ndarray,
    ) -> np.ndarray:
        self._stock.set_weights(weights)
        state = [
            [ops.convert_to_tensor(variable.numpy()) for variable in group]
            for group in (self._sampler.trainable_variables, self._sampler.non_trainable_variables)
        ]
        windows = ops.convert_to_tensor(np.repeat(start, len(keys), axis=0))
        path = []
        for step in range(keys.shape[1]):
            windows, drawn = self._step(
                state, windows, known[:, step], keys[:, step], errors[:, step]
            )
            path.append(drawn)
        return np.stack(path, axis=1)

    def _advance(self, state: Any, windows: Any, known: Any, keys: Any, errors: Any) -> Any:
        # Inference mode keeps batch normalisation frozen; the sampler's dropout is on regardless.
        drawn, _ = self._sampler.stateless_call(*state, [windows, keys], training=False)
        drawn = drawn + errors[:, None]
        newest = ops.concatenate([drawn, known], axis=1)[:, None]
        return ops.concatenate([windows[:, 1:], newest], axis=1), drawn[:, 0]


_stepper = functools.lru_cache(maxsize=2)(_Stepper)
