import pytest

from aridcast.selection.moves import Move, rollback_target, withdrawn

ACTIONS = {"p": "promote", "r": "rollback", "h": "by hand"}


def moves(text):
    """'p1 h2 r1' promotes 1, moves to 2 by hand, and rolls back to 1. 0 is no champion."""
    targets = [int(word[1:]) or None for word in text.split()]
    steps = zip(text.split(), [None, *targets], targets, strict=False)
    return [Move("", "", ACTIONS[word[0]], before, after, "") for word, before, after in steps]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("", None),
        ("p1", None),
        ("p1 p2 p3", 2),
        ("p1 p2 p3 r2", 1),
        ("p1 p2 p3 r2 r1", None),
        ("p1 p2 p3 r2 p4", 2),
        ("p1 p2 p3 h1", 3),
        ("p1 p2 h0", 2),
        ("p1 p2 p1 r2", 1),
        ("p1 p9 p3", 1),  # 9 was deleted
    ],
)
def test_a_rollback_walks_back_through_earlier_champions(text, target):
    assert rollback_target(moves(text), existing=range(1, 5)) == target


@pytest.mark.parametrize(
    ("text", "versions"),
    [("p1 p2", set()), ("p1 p2 p3 r2 r1", {2, 3}), ("p1 p2 h1", {2}), ("p1 p2 r1 p2", set())],
)
def test_versions_that_someone_replaced_stay_withdrawn_until_brought_back(text, versions):
    assert withdrawn(moves(text)) == versions
