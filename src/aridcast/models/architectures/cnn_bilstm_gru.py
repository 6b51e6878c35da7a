"""A convolution, a bidirectional LSTM, then a GRU."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, bilstm, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    x = bilstm(local_features(window), 64, return_sequences=True)
    return drop(layers.GRU(64)(x))
