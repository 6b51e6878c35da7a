"""A command's output: messages, progress bars, and errors with their exit status."""

import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from aridcast import progress
from aridcast.errors import AridcastError
from aridcast.executor import OBJECTS_BETWEEN_COLLECTIONS


class _Lines(logging.Handler):
    """To whatever standard output is at the time: under a bar, that keeps the two apart."""

    def emit(self, record: logging.LogRecord) -> None:
        # A closed pipe, as after `| head`, is no reason to stop the work.
        with suppress(BrokenPipeError):
            print(record.getMessage(), flush=True)


class _Bar(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self.display = Progress(*columns, transient=True, disable=not sys.stdout.isatty())
        self._task = self.display.add_task("")

    def emit(self, record: logging.LogRecord) -> None:
        task, done, total = cast(tuple[str, int, int], record.args)
        if not self.display.live.is_started:
            self.display.reset(self._task)
        self.display.update(self._task, description=task, completed=done, total=total)
        (self.display.start if done < total else self.stop)()

    def stop(self) -> None:
        if self.display.live.is_started:
            self.display.stop()


@contextmanager
def terminal() -> Iterator[None]:
    # A scheduler's stop request should close runs and workers as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # The workers have the cores, so further threads here would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    bar = _Bar()
    for logger, level, handler in (
        (logging.getLogger("aridcast"), logging.INFO, _Lines()),
        (progress.log, logging.DEBUG, bar),
    ):
        logger.setLevel(level)
        logger.handlers, logger.propagate = [handler], False
    try:
        yield
    except AridcastError as error:
        bar.stop()
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(error.exit_status) from None
    finally:
        bar.stop()
