"""A bidirectional LSTM summarised by a GRU."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide, bilstm

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = drop(bilstm(window, wide(64), return_sequences=True))
    return drop(layers.GRU(wide(64))(x))
