"""Two stacked LSTM layers."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    x = drop(layers.LSTM(64, return_sequences=True)(window))
    return drop(layers.LSTM(32)(x))
