"""Faster TensorFlow forms of Keras's recurrent layers, on the stock layers' own variables."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf
from keras import layers

# What the forms below compute; a layer with any other option stays as it is.
_PLAIN = {
    "activation": "tanh",
    "recurrent_activation": "sigmoid",
    "use_bias": True,
    "dropout": 0.0,
    "recurrent_dropout": 0.0,
    "return_state": False,
    "stateful": False,
    "go_backwards": False,
    "reset_after": True,
}


def is_fusable(layer: Any) -> bool:
    if isinstance(layer, layers.Bidirectional):
        return layer.merge_mode == "concat" and is_fusable(layer.forward_layer)
    if type(layer) not in _STATES:
        return False
    options = layer.get_config()
    return all(options.get(option, plain) == plain for option, plain in _PLAIN.items())


class FusedRecurrent(keras.layers.Layer):
    def __init__(self, stock: layers.RNN | layers.Bidirectional) -> None:
        super().__init__()
        self.stock = stock
        self.built = True

    def call(self, sequences: tf.Tensor) -> tf.Tensor:
        directions = [self.stock]
        if isinstance(self.stock, layers.Bidirectional):
            directions = [self.stock.forward_layer, self.stock.backward_layer]
        by_month = tf.transpose(sequences, (1, 0, 2))
        states = tf.concat([_run(layer, by_month) for layer in directions], axis=-1)
        return tf.transpose(states, (1, 0, 2)) if self.stock.return_sequences else states

    def compute_output_shape(self, sequences_shape: Any) -> Any:
        return self.stock.compute_output_shape(sequences_shape)


def _run(layer: layers.RNN, by_month: tf.Tensor) -> tf.Tensor:
    def directed(sequence: tf.Tensor) -> tf.Tensor:
        return tf.reverse(sequence, [0]) if layer.go_backwards else sequence

    states = _STATES[type(layer)](layer.cell, directed(by_month))
    return directed(states) if layer.return_sequences else states[-1]


def _lstm_states(cell: layers.LSTMCell, by_month: tf.Tensor) -> tf.Tensor:
    # Not BlockLSTMV2, although it has Keras's gate order: TensorFlow registers this kernel's
    # gradient for it, which is silently wrong.
    zero_state = tf.zeros((tf.shape(by_month)[1], cell.units))
    no_peephole = tf.zeros(cell.units)
    return tf.raw_ops.BlockLSTM(
        seq_len_max=tf.constant(by_month.shape[0], tf.int64),
        x=by_month,
        cs_prev=zero_state,
        h_prev=zero_state,
        w=_kernel_order(tf.concat([cell.kernel, cell.recurrent_kernel], axis=0)),
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        b=_kernel_order(cell.bias),
        forget_bias=0.0,
        cell_clip=-1.0,
    ).h


def _kernel_order(gates: tf.Tensor) -> tf.Tensor:
    input_gate, forget_gate, cell, output_gate = tf.split(gates, 4, axis=-1)
    return tf.concat([input_gate, cell, forget_gate, output_gate], axis=-1)


def _gru_states(cell: layers.GRUCell, by_month: tf.Tensor) -> tf.Tensor:
    input_bias, state_bias = tf.unstack(cell.bias)
    inputs = tf.nn.bias_add(tf.matmul(_rows(by_month), cell.kernel), input_bias)
    inputs = tf.reshape(inputs, (by_month.shape[0], -1, 3 * cell.units))
    return _gru_recurrence(inputs, tf.convert_to_tensor(cell.recurrent_kernel), state_bias)


@tf.custom_gradient  # type: ignore[untyped-decorator]
def _gru_recurrence(inputs: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> Any:
    """TensorFlow has no kernel for this GRU, and differentiating a loop stores its every value.

    The gradient here recomputes the gates of all months at once, and loops over one product.
    """

    def gates(state: tf.Tensor, given: tf.Tensor) -> tuple[tf.Tensor, ...]:
        x_update, x_reset, x_new = tf.split(given, 3, axis=1)
        h_update, h_reset, h_new = tf.split(tf.nn.bias_add(state @ kernel, bias), 3, axis=1)
        reset = tf.sigmoid(x_reset + h_reset)
        return tf.sigmoid(x_update + h_update), reset, tf.tanh(x_new + reset * h_new), h_new

    def advance(state: tf.Tensor, given: tf.Tensor) -> tf.Tensor:
        update, _, new, _ = gates(state, given)
        return new + update * (state - new)

    months, units = inputs.shape[0], kernel.shape[0]
    zero_state = tf.zeros((tf.shape(inputs)[1], units))
    states = tf.scan(advance, inputs, zero_state)

    def gradient(d_states: tf.Tensor) -> tuple[tf.Tensor, ...]:
        before = _rows(tf.concat([zero_state[None], states[:-1]], axis=0))
        update, reset, new, h_new = gates(before, _rows(inputs))
        # The slopes of a month's state in the sums that enter its three gates.
        by_new = (1 - update) * (1 - new * new)
        by_update = (before - new) * update * (1 - update)
        by_reset = by_new * h_new * reset * (1 - reset)
        by_inputs = tf.concat([by_update, by_reset, by_new], axis=1)
        by_product = tf.concat([by_update, by_reset, by_new * reset], axis=1)
        transposed = tf.transpose(kernel)

        def retreat(later: tf.Tensor, month: tuple[tf.Tensor, ...]) -> tf.Tensor:
            d_state, slopes, kept = month
            total = later + d_state
            return total * kept + (tf.concat([total] * 3, axis=1) * slopes) @ transposed

        slopes = tf.reshape(by_product, (months, -1, 3 * units))
        kept = tf.reshape(update, (months, -1, units))
        passed_back = tf.scan(retreat, (d_states, slopes, kept), zero_state, reverse=True)
        total = _rows(d_states + tf.concat([passed_back[1:], zero_state[None]], axis=0))
        total = tf.concat([total] * 3, axis=1)
        d_product = total * by_product
        return (
            tf.reshape(total * by_inputs, tf.shape(inputs)),
            tf.matmul(before, d_product, transpose_a=True),
            tf.reduce_sum(d_product, axis=0),
        )

    return states, gradient


def _rows(by_month: tf.Tensor) -> tf.Tensor:
    return tf.reshape(by_month, (-1, by_month.shape[-1]))


_STATES: dict[type, Callable[[Any, tf.Tensor], tf.Tensor]] = {
    layers.LSTM: _lstm_states,
    layers.GRU: _gru_states,
}
