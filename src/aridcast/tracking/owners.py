"""Which step of which process owns a run, so that runs left by a dead one can be closed."""

import os
import platform
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from mlflow.entities import Run

from aridcast.digests import digest_of
from aridcast.tracking.connection import overwrite
from aridcast.tracking.search import search_runs
from aridcast.tracking.store import Experiment

OWNER = "aridcast.owner"
LAST_SEEN = "aridcast.last_seen"
FAILURE = "aridcast.failure"
# Of a process on another machine, only its silence is known.
SILENT_SECONDS = 15 * 60

_MACHINE = digest_of(platform.node())
_at_work: set[str] = set()


def new_owner() -> str:
    return f"{_MACHINE}-{os.getpid()}-{uuid.uuid4().hex[:8]}"


@contextmanager
def at_work(owner: str) -> Iterator[None]:
    _at_work.add(owner)
    try:
        yield
    finally:
        _at_work.discard(owner)


def close_abandoned(experiment: Experiment) -> None:
    by_owner: dict[str, list[Run]] = defaultdict(list)
    for run in search_runs(experiment, {}, "RUNNING"):
        if OWNER in run.data.tags:
            by_owner[run.data.tags[OWNER]].append(run)
    for owner, runs in by_owner.items():
        if not _is_alive(owner, max(float(run.data.tags[LAST_SEEN]) for run in runs)):
            for run in runs:
                overwrite(experiment.client.set_tag, run.info.run_id, FAILURE, "abandoned")
                experiment.client.set_terminated(run.info.run_id, "KILLED")


def _is_alive(owner: str, last_seen: float) -> bool:
    machine, process, _ = owner.split("-")
    if machine != _MACHINE:
        return time.time() - last_seen < SILENT_SECONDS
    if int(process) == os.getpid():
        return owner in _at_work
    try:
        found = psutil.Process(int(process))
        # One that began later has only been given the same number.
        return found.status() != psutil.STATUS_ZOMBIE and found.create_time() < last_seen + 2
    except psutil.Error:
        return False
