"""Layer groups that several architectures share."""

from collections.abc import Callable

from keras import KerasTensor, layers

Drop = Callable[[KerasTensor], KerasTensor]
Wide = Callable[[int], int]

MODEL_WIDTH = 64


def bilstm(sequence: KerasTensor, units: int, *, return_sequences: bool = False) -> KerasTensor:
    return layers.Bidirectional(layers.LSTM(units, return_sequences=return_sequences))(sequence)


def local_features(window: KerasTensor, wide: Wide) -> KerasTensor:
    """The convolutional front of the CNN hybrids."""
    features = layers.Conv1D(wide(64), 3, padding="same", activation="relu")(window)
    return layers.BatchNormalization()(features)


def self_attention(sequence: KerasTensor, wide: Wide) -> KerasTensor:
    return layers.MultiHeadAttention(num_heads=4, key_dim=wide(16))(sequence, sequence)
