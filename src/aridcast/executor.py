"""Pure functions, run in worker processes of this machine."""

import gc
import importlib
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

import loky

from aridcast.errors import AridcastError

# Each worker holds its own TensorFlow, close to 1 GB.
MOST_DEFAULT_JOBS = 8
# Lets workers end by themselves if the parent is killed outright.
IDLE_SECONDS = 30
PULSE_SECONDS = 1
# At Python's own 700, much of a start goes to searching the libraries' objects for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 50_000

# One thread a worker: these networks are too small to share an operation between cores, and a
# fixed order of sums makes results independent of the number of workers.
WORKER_ENVIRONMENT = {
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Else loky takes loading TensorFlow for a leak, and restarts the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9",
    # Else glibc hands each step's tensors back to the system, and faults them in again.
    "MALLOC_TRIM_THRESHOLD_": str(256 * 2**20),
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
}
# Fits and forecasts stay on the CPU, where they repeat exactly.
CPU_TENSORFLOW = {"KERAS_BACKEND": "tensorflow", "CUDA_VISIBLE_DEVICES": "-1"}

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_kept: ContextVar[Executor | None] = ContextVar("kept", default=None)
_pulse: ContextVar[Callable[[], None] | None] = ContextVar("pulse", default=None)


def load_module(name: str) -> None:
    """A task that readies a worker for later ones."""
    importlib.import_module(name)


def worker_count(jobs: int | None) -> int:
    return jobs or min(int(loky.cpu_count()), MOST_DEFAULT_JOBS)


@contextmanager
def keeping_workers(jobs: int | None) -> Iterator[None]:
    """Steps within it share their workers, which then load TensorFlow only once."""
    with new_workers(worker_count(jobs), CPU_TENSORFLOW) as pool:
        token = _kept.set(pool)
        try:
            yield
        finally:
            _kept.reset(token)


def workers(count: int, environment: Mapping[str, str]) -> AbstractContextManager[Executor]:
    kept = _kept.get()
    return (
        nullcontext(kept)
        if kept and environment == CPU_TENSORFLOW
        else new_workers(count, environment)
    )


@contextmanager
def new_workers(count: int, environment: Mapping[str, str]) -> Iterator[Executor]:
    """Even one worker is a process of its own, so the caller's TensorFlow is never configured."""
    pool = process_pool(count, environment)
    try:
        yield pool
    except BrokenProcessPool as error:
        raise AridcastError(
            "A worker process died. If memory ran out, use fewer with --set jobs=1. With "
            "TF_CPP_MIN_LOG_LEVEL=0 in the environment, TensorFlow's own messages are shown."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def pulsing(beat: Callable[[], None]) -> Iterator[None]:
    """``beat`` is called again and again during waits for workers, and may raise to end one."""
    token = _pulse.set(beat)
    try:
        yield
    finally:
        _pulse.reset(token)


def completed(tasks: Iterable[Future[_Result]]) -> Iterator[Future[_Result]]:
    pending = set(tasks)
    while pending:
        done, pending = wait(pending, PULSE_SECONDS, FIRST_COMPLETED)
        if beat := _pulse.get():
            beat()
        yield from done


def result_of(task: Future[_Result]) -> _Result:
    return next(completed([task])).result()


def in_order(
    pool: Executor, work: Callable[[_Task], _Result], tasks: Iterable[_Task], ahead: int
) -> Iterator[_Result]:
    """As ``Executor.map``, but only that many results can wait in memory."""
    running: deque[Future[_Result]] = deque()
    for task in tasks:
        running.append(pool.submit(work, task))
        if len(running) > ahead:
            yield result_of(running.popleft())
    while running:
        yield result_of(running.popleft())


def process_pool(count: int, environment: Mapping[str, str]) -> loky.ProcessPoolExecutor:
    return loky.ProcessPoolExecutor(
        count,
        timeout=IDLE_SECONDS,
        initializer=_prepare_worker,
        env={**WORKER_ENVIRONMENT, **environment},
    )


def _prepare_worker() -> None:
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if os.environ.get("TF_CPP_MIN_LOG_LEVEL") != "0":
        # On newer processors, TensorFlow's C++ prints notices at any level. Python's still show.
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
