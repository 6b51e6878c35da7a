"""Three stacked bidirectional LSTM layers."""

from keras import KerasTensor

from aridcast.models.architectures._blocks import Drop, Wide, bilstm

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = drop(bilstm(window, wide(64), return_sequences=True))
    x = drop(bilstm(x, wide(32), return_sequences=True))
    return drop(bilstm(x, wide(16)))
