"""A convolution followed by self-attention."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import (
    MODEL_WIDTH,
    Drop,
    Wide,
    local_features,
    self_attention,
)

DROPOUT = 0.2


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = layers.Dense(wide(MODEL_WIDTH))(local_features(window, wide))
    x = layers.LayerNormalization()(x + self_attention(x, wide))
    return layers.GlobalAveragePooling1D()(drop(x))
