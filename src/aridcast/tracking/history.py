"""Moving ``@champion``. Each move is a tag of the registered model, under a key of its own."""

import json
import uuid
from dataclasses import asdict
from datetime import UTC, datetime

from aridcast.selection.moves import Action, Move
from aridcast.tracking.connection import overwrite
from aridcast.tracking.registry import CHALLENGER, CHAMPION, Registered
from aridcast.tracking.store import Experiment

MOVE = "aridcast.move."
# A move is written as pending before the alias moves, so that a crash cannot lose it.
PENDING = "pending"


def moves_of(registered: Registered) -> list[Move]:
    """Oldest first. The last may be one made by hand, which the next move will record."""
    moves = [move for move in _recorded(registered).values() if move]
    return moves + [move for move in [_by_hand(registered, moves)] if move]


def move_champion(
    experiment: Experiment, action: Action, expected: int | None, version: int, why: str
) -> Move | None:
    """None, and no move, if the champion is no longer the ``expected`` one."""
    client, name = experiment.client, experiment.name

    def write(key: str, move: Move, **more: bool) -> None:
        text = json.dumps(asdict(move) | more, ensure_ascii=False)
        client.set_registered_model_tag(name, key, text)

    with experiment.store.lock(name):
        registered = Registered.of(experiment)
        if registered.champion != expected:
            return None
        recorded = _recorded(registered)
        for key, earlier in recorded.items():
            if earlier is None:
                client.delete_registered_model_tag(name, key)
            elif PENDING in json.loads(registered.tags[key]):
                write(key, earlier)
        number = max((int(key.split(".")[-2]) for key in recorded), default=0) + 1
        if by_hand := _by_hand(registered, [move for move in recorded.values() if move]):
            write(_key(number), by_hand)
            number += 1

        key, move = (
            _key(number),
            Move(_now(), experiment.store.user, action, expected, version, why),
        )
        write(key, move, **{PENDING: True})
        overwrite(client.set_registered_model_alias, name, CHAMPION, str(version))
        write(key, move)
        if registered.aliases.get(CHALLENGER) == version:
            client.delete_registered_model_alias(name, CHALLENGER)
    return move


def _recorded(registered: Registered) -> dict[str, Move | None]:
    """By key. A pending move whose alias did not follow never happened."""
    moves: dict[str, Move | None] = {}
    for key in sorted(key for key in registered.tags if key.startswith(MOVE)):
        fields = json.loads(registered.tags[key])
        void = fields.pop(PENDING, False) and fields["to_version"] != registered.champion
        moves[key] = None if void else Move(**fields)
    return moves


def _by_hand(registered: Registered, moves: list[Move]) -> Move | None:
    last = moves[-1].to_version if moves else None
    if registered.champion == last:
        return None
    why = "found changed at this time, outside aridcast" if moves else "found so, with no history"
    return Move(_now(), "unknown", "by hand", last, registered.champion, why)


def _key(number: int) -> str:
    # Two machines may take one number, but not one key.
    return f"{MOVE}{number:05}.{uuid.uuid4().hex[:6]}"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
