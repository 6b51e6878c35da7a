"""Keras models of a Member. Both forms hold the same weights, in the same order."""

import importlib
import itertools
from collections.abc import Callable

import keras
from keras import KerasTensor, layers

from aridcast.models.keyed_dropout import KeyedDropout
from aridcast.models.recipe import Member


def build_network(member: Member, features: int) -> keras.Model:
    """Window → next month's scaled target, less any base's part. Stock layers alone."""
    window = keras.Input((member.window, features))
    return keras.Model(window, _predict(member, window, lambda x, rate: layers.Dropout(rate)(x)))


def build_sampler(member: Member, features: int) -> keras.Model:
    """(Window, key) → one MC-Dropout draw. Call it in inference mode: dropout is always on."""
    window = keras.Input((member.window, features))
    keys = keras.Input((), dtype="uint32")
    sites = itertools.count()
    draw = _predict(member, window, lambda x, rate: KeyedDropout(rate, next(sites))(x, keys))
    return keras.Model([window, keys], draw)


def _predict(
    member: Member, window: KerasTensor, dropout: Callable[[KerasTensor, float], KerasTensor]
) -> KerasTensor:
    architecture = importlib.import_module(f"aridcast.models.architectures.{member.model}")
    rate = architecture.DROPOUT if member.dropout is None else member.dropout
    # A network that corrects a base starts as no correction. Layers draw their seeds in the order
    # that they are made, so moving this line changes every study's numbers.
    head = layers.Dense(1, kernel_initializer="zeros" if member.base else "glorot_uniform")
    # Widths stay even, for the transformer's pairs of sines and cosines.
    encoded = architecture.encode(
        window, lambda x: dropout(x, rate), lambda units: 2 * round(units * member.size / 2)
    )
    return head(encoded)
