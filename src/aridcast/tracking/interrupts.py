"""Ctrl-C waits for a call to SQLite to end. Cut off, the call would leave the file locked."""

import functools
import signal
import threading
from collections.abc import Callable
from typing import Any

from mlflow import MlflowClient


class WholeCalls:
    """Stands in for a client."""

    def __init__(self, client: MlflowClient) -> None:
        self._client = client

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._client, name)
        # Signals are handled in the main thread alone.
        in_main = threading.current_thread() is threading.main_thread()
        return functools.partial(_whole, found) if callable(found) and in_main else found


def _whole(call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        return call(*args, **kwargs)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received in held[:1]:
            signal.raise_signal(received)
