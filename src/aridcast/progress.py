"""How far long work has come. It goes to the log, where a terminal makes a bar of it."""

import logging

log = logging.getLogger(__name__)


def step_done(task: str, done: int, total: int) -> None:
    log.debug("%s: %d of %d", task, done, total)
