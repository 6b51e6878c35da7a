"""The moves of the champion's alias, and what follows from them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

Action = Literal["promote", "rollback", "by hand"]


@dataclass(frozen=True)
class Move:
    """A version of None is no champion."""

    when: str
    who: str
    action: Action
    from_version: int | None
    to_version: int | None
    why: str


def rollback_target(moves: Sequence[Move], existing: Collection[int]) -> int | None:
    """The champion before the present one, leaving out those that a rollback has undone."""
    line: list[int | None] = []
    for move in moves:
        if move.action == "rollback" and move.to_version in line:
            del line[len(line) - line[::-1].index(move.to_version) :]
        else:
            line.append(move.to_version)
    return next((v for v in reversed(line) if v in existing and v != line[-1]), None)


def withdrawn(moves: Sequence[Move]) -> set[int]:
    """The versions that someone replaced, by a rollback or by hand, and has not brought back."""
    versions: set[int | None] = set()
    for move in moves:
        if move.action != "promote" and move.to_version is not None:
            versions.add(move.from_version)
        versions.discard(move.to_version)
    return set(filter(None, versions))
