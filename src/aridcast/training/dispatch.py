"""Fits spread over worker processes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass

from aridcast.cluster import workforce
from aridcast.executor import CPU_TENSORFLOW, completed
from aridcast.progress import step_done
from aridcast.settings import Study
from aridcast.training.fit import Fit, FitResult, run_fits


@dataclass(frozen=True)
class Dispatcher:
    pool: Executor
    count: int

    def start(self, groups: Sequence[Sequence[Fit]]) -> Iterator[tuple[int, list[FitResult]]]:
        """Each group holds one Member's fits. Gives a group's position and results when all are in.

        A group stays with one worker, which traces its network once. The last ones go fit by fit,
        longest first: a second trace costs less than an idle core.
        """
        whole = len(groups) - self.count
        tasks = {
            self.pool.submit(run_fits, share): (position, share)
            for position, fits in enumerate(groups)
            for share in ([fits] if position < whole else [[fit] for fit in reversed(fits)])
        }

        def gathered() -> Iterator[tuple[int, list[FitResult]]]:
            done: dict[Fit, FitResult] = {}
            count = 0
            step_done("Fitting", count, sum(map(len, groups)))
            for task in completed(tasks):
                position, share = tasks[task]
                step_done("Fitting", count := count + len(share), sum(map(len, groups)))
                done.update(zip(share, task.result(), strict=True))
                if all(fit in done for fit in groups[position]):
                    yield position, [done.pop(fit) for fit in groups[position]]

        return gathered()


@contextmanager
def dispatcher(study: Study, most: int) -> Iterator[Dispatcher]:
    with workforce(study, most, CPU_TENSORFLOW) as (pool, size):
        yield Dispatcher(pool, size)
