"""Running networks fast on TensorFlow. Nothing here changes their weights or their meaning."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from aridcast.models.tensorflow_backend.recurrent import FusedRecurrent, is_fusable

# Its one warning here is about tracing a new shape, which users can do nothing about.
tf.get_logger().setLevel("ERROR")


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
    """A model on the same variables, with the faster forms of its recurrent layers."""
    return keras.models.clone_model(
        network, clone_function=lambda layer: FusedRecurrent(layer) if is_fusable(layer) else layer
    )
