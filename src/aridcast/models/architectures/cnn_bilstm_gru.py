"""A convolution, a bidirectional LSTM, then a GRU."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide, bilstm, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = bilstm(local_features(window, wide), wide(64), return_sequences=True)
    return drop(layers.GRU(wide(64))(x))
