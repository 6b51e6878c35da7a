"""Trained networks as compiled functions, on either Keras backend."""

import functools
import importlib
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import keras
import numpy as np
from keras import ops

from aridcast.models.fitted import Weights
from aridcast.models.networks import build_network, build_sampler
from aridcast.models.recipe import Member

backend = importlib.import_module(f"aridcast.models.{keras.backend.backend()}_backend")


def compiled(member: Member, features: int, weights: Weights) -> Callable[..., np.ndarray]:
    """A function of windows."""
    return _runner(replace(member, seed=0), features, False).bind(weights)


def compiled_rollout(member: Member, features: int, weights: Weights) -> Callable[..., np.ndarray]:
    """A function of the arguments of ``_roll``. The whole loop runs on the device."""
    return _runner(replace(member, seed=0), features, True).bind(weights)


class _Runner:
    """Weights are arguments of the compiled call, so one trace serves every region and seed."""

    def __init__(self, member: Member, features: int, rolling: bool) -> None:
        self._window = member.window
        self._stock = (build_sampler if rolling else build_network)(member, features)
        self._network = backend.accelerate(self._stock)
        self._call = backend.compile_function(self._roll if rolling else self._predict)
        # A model server calls from several threads.
        self._one_at_a_time = threading.Lock()

    def bind(self, weights: Weights) -> Callable[..., np.ndarray]:
        groups = (self._network.trainable_variables, self._network.non_trainable_variables)
        with self._one_at_a_time:
            self._stock.set_weights(weights)
            state = [[ops.convert_to_tensor(v.numpy()) for v in group] for group in groups]

        def call(*inputs: np.ndarray) -> np.ndarray:
            with self._one_at_a_time:
                return np.asarray(self._call(state, *inputs))

        return call

    def _predict(self, state: Any, inputs: Any) -> Any:
        # Inference mode keeps batch normalisation frozen; the sampler's dropout is on regardless.
        return self._network.stateless_call(*state, inputs, training=False)[0][:, 0]

    def _roll(self, state: Any, past: Any, others: Any, weights: Any, known: Any, keys: Any) -> Any:
        """The scaled target as (step, chain), with MC-Dropout.

        ``past`` is its (lag, chain) before the first step, and ``weights`` the (step, lag) linear
        weights on that. ``others`` is the network's other inputs as (month, chain, feature), from
        the first window on. ``known`` and ``keys`` are (step, chain); ``known`` is added.
        """
        lags, steps, window = past.shape[0], known.shape[0], self._window

        def advance(step: Any, path: Any) -> Any:
            inputs = ops.slice(others, (step, 0, 0), (window, *others.shape[1:]))
            inputs = ops.concatenate([path[-window:, :, None], inputs], axis=-1)
            drawn = self._predict(state, [ops.transpose(inputs, (1, 0, 2)), keys[step]])
            value = drawn + known[step] + weights[step][None] @ path[-lags:]
            return ops.concatenate([path[1:], value])

        return ops.fori_loop(0, steps, advance, ops.pad(past, ((steps, 0), (0, 0))))[-steps:]


_runner = functools.lru_cache(maxsize=8)(_Runner)
