"""A convolution followed by self-attention."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import MODEL_WIDTH, Drop, local_features, self_attention

DROPOUT = 0.2


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    x = layers.Dense(MODEL_WIDTH)(local_features(window))
    x = layers.LayerNormalization()(x + self_attention(x))
    return layers.GlobalAveragePooling1D()(drop(x))
