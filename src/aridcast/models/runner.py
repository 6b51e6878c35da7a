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


def compiled(
    member: Member, features: int, weights: Weights, *, sampling: bool = False
) -> Callable[..., np.ndarray]:
    """A function of windows or, when ``sampling`` with MC-Dropout, of windows and keys."""
    return _runner(replace(member, seed=0), features, sampling).bind(weights)


class _Runner:
    """Weights are arguments of the compiled call, so one trace serves every region and seed."""

    def __init__(self, member: Member, features: int, sampling: bool) -> None:
        self._stock = (build_sampler if sampling else build_network)(member, features)
        self._network = backend.accelerate(self._stock)
        self._call = backend.compile_function(self._predict)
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

    def _predict(self, state: Any, *inputs: Any) -> Any:
        # Inference mode keeps batch normalisation frozen; the sampler's dropout is on regardless.
        given = list(inputs) if len(inputs) > 1 else inputs[0]
        return self._network.stateless_call(*state, given, training=False)[0][:, 0]


_runner = functools.lru_cache(maxsize=8)(_Runner)
