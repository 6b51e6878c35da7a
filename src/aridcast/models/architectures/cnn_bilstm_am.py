"""A convolution and a bidirectional LSTM, pooled by additive attention over the months."""

from keras import KerasTensor, layers

from aridcast.models.architectures._blocks import Drop, Wide, bilstm, local_features

DROPOUT = 0.3


def encode(window: KerasTensor, drop: Drop, wide: Wide) -> KerasTensor:
    states = bilstm(local_features(window, wide), wide(64), return_sequences=True)
    energy = layers.Dense(states.shape[-1], activation="tanh")(states)
    attention = layers.Softmax(axis=1)(layers.Dense(1, use_bias=False)(energy))
    context = layers.Flatten()(layers.Dot(axes=1)([attention, states]))
    return drop(context)
