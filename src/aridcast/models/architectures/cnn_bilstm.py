"""A convolution summarised by a bidirectional LSTM."""

from keras import KerasTensor

from aridcast.models.architectures._blocks import Drop, Wide, bilstm, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    return drop(bilstm(local_features(window, wide), wide(64)))
