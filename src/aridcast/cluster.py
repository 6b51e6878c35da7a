"""A Dask cluster as an Executor. Its workers need aridcast, and no disk or store in common."""

import functools
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

from aridcast.digests import source_digest
from aridcast.errors import AridcastError, InputError

WAIT_SECONDS = 20
# A process's compiled trainers hold the state of one fit.
_one_at_a_time = threading.Lock()


class _ClusterExecutor(Executor):
    def __init__(self, tasks: Executor, environment: Mapping[str, str]) -> None:
        self._tasks, self._environment = tasks, environment

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # As one object, since Dask would search the arguments for tasks of its own.
        call = functools.partial(work, *args, **kwargs)
        return self._tasks.submit(functools.partial(_run, call, self._environment, source_digest()))


def _run(call: Callable[[], Any], environment: Mapping[str, str], source: str) -> Any:
    from threadpoolctl import threadpool_limits

    if source != source_digest():
        raise InputError("A Dask worker has another version of aridcast. Install the same on all.")
    os.environ.update(environment)
    with _one_at_a_time, threadpool_limits(1):
        return call()


@contextmanager
def cluster(address: str, environment: Mapping[str, str]) -> Iterator[tuple[Executor, int]]:
    """With the number of its workers. Dask runs a lost worker's tasks again on another."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "A scheduler needs Dask: install aridcast with its extra 'dask'."
        ) from None
    try:
        client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise AridcastError(f"No Dask scheduler answers at {address}.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise AridcastError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            yield (
                _ClusterExecutor(client.get_executor(pure=False), environment),
                len(client.nthreads()),
            )
        except (CancelledError, distributed.KilledWorker) as error:
            raise AridcastError(
                f"The Dask cluster lost a task ({type(error).__name__}). Run the command again: "
                "finished fits are kept."
            ) from None
