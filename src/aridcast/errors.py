"""Errors whose message is meant for the user."""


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
