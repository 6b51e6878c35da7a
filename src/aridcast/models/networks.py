"""Keras models of a Recipe. Both forms hold the same weights, in the same order."""

import importlib
import itertools
from collections.abc import Callable

import keras
from keras import KerasTensor, layers

from aridcast.models.keyed_dropout import KeyedDropout
from aridcast.models.recipe import Recipe


def build_network(recipe: Recipe, features: int) -> keras.Model:
    """Window → next month's scaled target, in stock layers alone."""
    window = keras.Input((recipe.window, features))
    return keras.Model(window, _predict(recipe, window, lambda x, rate: layers.Dropout(rate)(x)))


def build_sampler(recipe: Recipe, features: int) -> keras.Model:
    """(Window, key) → one MC-Dropout draw. Call it in inference mode: dropout is always on."""
    window = keras.Input((recipe.window, features))
    keys = keras.Input((), dtype="uint32")
    sites = itertools.count()
    draw = _predict(recipe, window, lambda x, rate: KeyedDropout(rate, next(sites))(x, keys))
    return keras.Model([window, keys], draw)


def _predict(
    recipe: Recipe, window: KerasTensor, dropout: Callable[[KerasTensor, float], KerasTensor]
) -> KerasTensor:
    architecture = importlib.import_module(f"aridcast.models.architectures.{recipe.model}")
    rate = architecture.DROPOUT if recipe.dropout is None else recipe.dropout
    return layers.Dense(1)(architecture.encode(window, lambda x: dropout(x, rate)))
