"""Two stacked GRU layers."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = drop(layers.GRU(wide(64), return_sequences=True)(window))
    return drop(layers.GRU(wide(64))(x))
