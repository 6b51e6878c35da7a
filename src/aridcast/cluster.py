"""Where fits and projections run: here, or on a Dask cluster that shares no disk or store."""

import functools
import multiprocessing
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from aridcast.digests import source_digest
from aridcast.errors import AridcastError, InputError
from aridcast.executor import process_pool, worker_count, workers
from aridcast.settings import Study

WAIT_SECONDS = 20
_this_thread = threading.local()


@contextmanager
def workforce(
    study: Study, most: int, environment: Mapping[str, str]
) -> Iterator[tuple[Executor, int]]:
    """With the number of tasks that it runs at once. Here, that is up to ``most``."""
    if study.scheduler:
        with _cluster(study.scheduler, environment) as remote:
            yield remote
    else:
        size = min(worker_count(study.jobs), most)
        with workers(size, environment) as pool:
            yield pool, size


class _ClusterExecutor(Executor):
    def __init__(self, tasks: Executor, environment: Mapping[str, str]) -> None:
        self._tasks, self._environment = tasks, environment

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # As one object, since Dask would search the arguments for tasks of its own.
        call = functools.partial(work, *args, **kwargs)
        return self._tasks.submit(functools.partial(_run, call, self._environment, source_digest()))


def _run(call: Callable[[], Any], environment: Mapping[str, str], source: str) -> Any:
    """Each of Dask's threads has a process like a local worker, and so the same results."""
    if source != source_digest():
        raise InputError("A Dask worker has another version of aridcast. Install the same on all.")
    # Dask starts its workers as daemons, which may have no processes of their own.
    multiprocessing.current_process().daemon = False
    pools, key = vars(_this_thread), str(sorted(environment.items()))
    if key not in pools:
        pools[key] = process_pool(1, environment)
    try:
        return pools[key].submit(call).result()
    except BrokenProcessPool:
        del pools[key]
        raise AridcastError(
            "A process of a Dask worker died. Its memory may have run out."
        ) from None


@contextmanager
def _cluster(address: str, environment: Mapping[str, str]) -> Iterator[tuple[Executor, int]]:
    """Dask runs a lost worker's tasks again on another."""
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
                sum(client.nthreads().values()),
            )
        except (CancelledError, distributed.KilledWorker) as error:
            raise AridcastError(
                f"The Dask cluster lost a task ({type(error).__name__}). Run the command again: "
                "finished fits are kept."
            ) from None
