"""One Transformer encoder block with sinusoidal positions."""

import numpy as np
from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import MODEL_WIDTH, Drop, self_attention

DROPOUT = 0.1


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    x = layers.Dense(MODEL_WIDTH)(window) + _positions(window.shape[1])
    x = layers.LayerNormalization()(x + drop(self_attention(x)))
    fed_forward = layers.Dense(MODEL_WIDTH)(layers.Dense(128, activation="relu")(x))
    x = layers.LayerNormalization()(x + drop(fed_forward))
    return layers.GlobalAveragePooling1D()(x)


def _positions(months: int) -> np.ndarray:
    angles = np.arange(months)[:, None] / 10000 ** (np.arange(0, MODEL_WIDTH, 2) / MODEL_WIDTH)
    interleaved = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return interleaved.reshape(1, months, MODEL_WIDTH).astype(np.float32)
