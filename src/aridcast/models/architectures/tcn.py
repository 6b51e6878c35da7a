"""Residual blocks of dilated causal convolutions."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import MODEL_WIDTH, Drop, Wide

DROPOUT = 0.2


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = layers.Conv1D(wide(MODEL_WIDTH), 1)(window)
    for dilation in (1, 2, 4, 8):
        block = layers.Conv1D(wide(MODEL_WIDTH), 3, padding="causal", dilation_rate=dilation)(x)
        block = drop(layers.ReLU()(layers.LayerNormalization()(block)))
        x = x + layers.Conv1D(wide(MODEL_WIDTH), 3, padding="causal", dilation_rate=dilation)(block)
    return layers.GlobalAveragePooling1D()(x)
