"""Dropout whose mask is a function of one key for each row."""

from typing import Any

import keras
import numpy as np
from keras import ops


class KeyedDropout(keras.layers.Layer):
    """Keeps a unit where ``key × multiplier mod 2³²`` is at least ``rate × 2³²``.

    Each unit has a fixed random odd multiplier, so uniform keys give uniform, uncorrelated
    draws (multiply-shift hashing). Unlike a backend's generator, this gives a chain the same
    mask in any batch, on any backend.
    """

    def __init__(self, rate: float, site: int) -> None:
        super().__init__()
        self.rate = rate
        self.site = site

    def build(self, x_shape: tuple[int, ...]) -> None:
        # RandomState's stream is frozen across NumPy versions.
        draws = np.random.RandomState(self.site).randint(2**32, size=x_shape[1:], dtype=np.uint32)
        self.multipliers = draws | np.uint32(1)

    def call(self, x: Any, keys: Any) -> Any:
        keys = ops.reshape(keys, (-1,) + (1,) * self.multipliers.ndim)
        hashed = ops.multiply(keys, ops.convert_to_tensor(self.multipliers))
        keep = ops.greater_equal(hashed, np.uint32(self.rate * 2**32))
        return x * ops.cast(keep, x.dtype) * (1 / (1 - self.rate))

    def compute_output_shape(self, x_shape: tuple[int, ...]) -> tuple[int, ...]:
        return x_shape
