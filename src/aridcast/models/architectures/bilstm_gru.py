"""A bidirectional LSTM summarised by a GRU."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, bilstm

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    x = drop(bilstm(window, 64, return_sequences=True))
    return drop(layers.GRU(64)(x))
