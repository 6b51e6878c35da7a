"""Two convolutions, averaged over the window."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    x = layers.Conv1D(wide(64), 3, padding="same", activation="relu")(window)
    x = layers.Conv1D(wide(32), 3, padding="same", activation="relu")(x)
    return drop(layers.GlobalAveragePooling1D()(x))
