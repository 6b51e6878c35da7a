"""One LSTM layer: the SPEI paper's network."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide

DROPOUT = 0.2


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    return drop(layers.LSTM(wide(50))(window))
