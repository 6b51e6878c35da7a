"""A convolution summarised by a bidirectional LSTM."""

from keras import KerasTensor

from aridcast.models.architectures._blocks import Drop, bilstm, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    return drop(bilstm(local_features(window), 64))
