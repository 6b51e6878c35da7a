"""Errors whose message is meant for the user."""

from collections.abc import Iterable


class AridcastError(Exception):
    exit_status = 1


class InputError(AridcastError):
    """A file, setting or name that cannot be used."""

    exit_status = 2


class NoModelError(AridcastError):
    """No model passed the policy, or there is none to load."""

    exit_status = 3


class NothingToProjectError(NoModelError):
    """The champion can forecast, but has no projection model or no weather."""


def some_of(names: Iterable[object], most: int = 20) -> str:
    """Names for a message. A list that is cut short says so."""
    every = list(map(str, names))
    more = f" and {len(every) - most} more" * (len(every) > most)
    return ", ".join(every[:most]) + more or "none"
