"""Three stacked bidirectional LSTM layers."""

from keras import KerasTensor

from aridcast.models.architectures._blocks import Drop, bilstm

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    x = drop(bilstm(window, 64, return_sequences=True))
    x = drop(bilstm(x, 32, return_sequences=True))
    return drop(bilstm(x, 16))
