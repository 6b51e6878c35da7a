"""One Transformer encoder block with sinusoidal positions."""

import numpy as np
from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import MODEL_WIDTH, Drop, Wide, self_attention

DROPOUT = 0.1


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = layers.Dense(wide(MODEL_WIDTH))(window) + _positions(window.shape[1], wide(MODEL_WIDTH))
    x = layers.LayerNormalization()(x + drop(self_attention(x, wide)))
    fed_forward = layers.Dense(wide(MODEL_WIDTH))(layers.Dense(wide(128), activation="relu")(x))
    x = layers.LayerNormalization()(x + drop(fed_forward))
    return layers.GlobalAveragePooling1D()(x)


def _positions(months: int, width: int) -> np.ndarray:
    angles = np.arange(months)[:, None] / 10000 ** (np.arange(0, width, 2) / width)
    interleaved = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return interleaved.reshape(1, months, width).astype(np.float32)
