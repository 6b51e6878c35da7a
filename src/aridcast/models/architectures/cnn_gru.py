"""A convolution summarised by a GRU."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    return drop(layers.GRU(wide(64))(local_features(window, wide)))
