"""Running networks fast on TensorFlow. Nothing here changes their weights or their meaning."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf
from keras import layers

# What the fused kernel computes.
_PLAIN_LSTM = {
    "activation": "tanh",
    "recurrent_activation": "sigmoid",
    "use_bias": True,
    "dropout": 0.0,
    "recurrent_dropout": 0.0,
    "return_state": False,
    "stateful": False,
    "go_backwards": False,
}


def device_name() -> str:
    return "gpu" if tf.config.list_physical_devices("GPU") else "cpu"


def compile_function(function: Callable[..., Any], signature: Any = None) -> Callable[..., Any]:
    graph = tf.function(function, input_signature=signature, autograph=False)
    if device_name() == "gpu":
        return graph

    def run(*arguments: Any) -> Any:
        # The default executor spends longer scheduling these small operations than running them.
        with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):
            return graph(*arguments)

    return run


def accelerate(network: keras.Model) -> keras.Model:
    """A model on the same variables, whose LSTM layers each run as one kernel."""
    return keras.models.clone_model(
        network, clone_function=lambda layer: FusedLSTM(layer) if _fusable(layer) else layer
    )


def _fusable(layer: Any) -> bool:
    if isinstance(layer, layers.Bidirectional):
        return layer.merge_mode == "concat" and _fusable(layer.forward_layer)
    return type(layer) is layers.LSTM and _PLAIN_LSTM.items() <= layer.get_config().items()


class FusedLSTM(keras.layers.Layer):
    def __init__(self, stock: layers.LSTM | layers.Bidirectional) -> None:
        super().__init__()
        self.stock = stock
        self.built = True

    def call(self, sequences: tf.Tensor) -> tf.Tensor:
        directions = [self.stock]
        if isinstance(self.stock, layers.Bidirectional):
            directions = [self.stock.forward_layer, self.stock.backward_layer]
        by_month = tf.transpose(sequences, (1, 0, 2))
        states = tf.concat([_run_lstm(layer, by_month) for layer in directions], axis=-1)
        return tf.transpose(states, (1, 0, 2)) if self.stock.return_sequences else states

    def compute_output_shape(self, sequences_shape: Any) -> Any:
        return self.stock.compute_output_shape(sequences_shape)


def _run_lstm(layer: layers.LSTM, by_month: tf.Tensor) -> tf.Tensor:
    # Not BlockLSTMV2, although it has Keras's gate order: TensorFlow registers this kernel's
    # gradient for it, which is silently wrong.
    zero_state = tf.zeros((tf.shape(by_month)[1], layer.units))
    no_peephole = tf.zeros(layer.units)
    states = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.constant(by_month.shape[0], tf.int64),
        x=tf.reverse(by_month, [0]) if layer.go_backwards else by_month,
        cs_prev=zero_state,
        h_prev=zero_state,
        w=_kernel_order(tf.concat([layer.cell.kernel, layer.cell.recurrent_kernel], axis=0)),
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        b=_kernel_order(layer.cell.bias),
        forget_bias=0.0,
        cell_clip=-1.0,
    ).h
    if not layer.return_sequences:
        return states[-1]
    return tf.reverse(states, [0]) if layer.go_backwards else states


def _kernel_order(gates: tf.Tensor) -> tf.Tensor:
    input_gate, forget_gate, cell, output_gate = tf.split(gates, 4, axis=-1)
    return tf.concat([input_gate, cell, forget_gate, output_gate], axis=-1)
