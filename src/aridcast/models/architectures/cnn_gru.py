"""A convolution summarised by a GRU."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop) -> KerasTensor:
    return drop(layers.GRU(64)(local_features(window)))
