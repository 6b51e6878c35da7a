"""Running networks on JAX, with the interface of ``tensorflow_backend``."""

from collections.abc import Callable
from typing import Any

import jax
import keras


def device_name() -> str:
    return str(jax.default_backend())


def compile_function(function: Callable[..., Any]) -> Callable[..., Any]:
    return jax.jit(function)


def accelerate(network: keras.Model) -> keras.Model:
    """XLA fuses the stock layers itself."""
    return network
