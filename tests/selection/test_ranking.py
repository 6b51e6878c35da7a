import math

import pytest

from aridcast.selection.ranking import Entry, rank
from aridcast.study_files import load_policy


def ranked(**models):
    entries = [
        Entry(model, model, {"cv_r2": mean, "cv_r2_worst_region": worst, "test_r2": 1 - mean})
        for model, (mean, worst) in models.items()
    ]
    return rank(entries, load_policy("vegetation-paper")).set_index("model")


def test_best_stable_network_wins_and_every_loser_has_a_reason():
    board = ranked(
        gru=(0.6, 0.5), tcn=(0.9, 0.2), lstm=(0.7, 0.3), cnn=(0.5, 0.4), climatology=(0.95, 0.9)
    )
    assert list(board.index) == ["climatology", "tcn", "lstm", "gru", "cnn"]
    assert list(board.stable) == [True, False, True, True, False]
    assert list(board.index[board.selected]) == ["lstm"]
    assert "baseline" in board.reason["climatology"]
    assert "worst region's CV R² 0.200 is not above 0.2" in board.reason["tcn"]
    assert "mean CV R² 0.500 is not above 0.5" in board.reason["cnn"]
    assert "behind lstm" in board.reason["gru"]


def test_undefined_scores_never_win():
    board = ranked(gru=(math.nan, 0.9), lstm=(0.9, math.nan))
    assert not board.selected.any()
    assert list(board.index) == ["lstm", "gru"]


def test_tie_does_not_depend_on_the_order_of_runs():
    assert ranked(lstm=(0.7, 0.7), gru=(0.7, 0.7)).selected["gru"]


SOUND = {
    **{"cv_skill": 0.2, "cv_folds_won": 0.6, "cv_regions_won": 0.75, "cv_confidence": 0.99},
    **{"hindcast_skill": 0.1, "hindcast_confidence": 0.99},
}


def by_default(**models):
    models["climatology"] = dict.fromkeys(SOUND, 0)
    entries = [Entry(model, model, SOUND | scores) for model, scores in models.items()]
    board = rank(entries, load_policy("default")).set_index("model")
    return list(board.index[board.selected]), list(board.index[board.projects])


def test_outlook_may_be_a_baseline_or_blend_but_one_network_projects():
    assert by_default(ridge={"cv_skill": 0.3}, gru={}) == (["ridge"], ["gru"])
    assert by_default(blend={"cv_skill": 0.3}, network_blend={}) == (["blend"], [])
    assert by_default(tuned_gru={}) == (["tuned_gru"], ["tuned_gru"])


@pytest.mark.parametrize(
    "weak",
    [{"cv_skill": 0}, {"cv_folds_won": 0.5}, {"cv_regions_won": 0.5}, {"cv_confidence": 0.7}],
)
def test_climatology_wins_where_nothing_is_stable(weak):
    assert by_default(gru=weak) == (["climatology"], [])


@pytest.mark.parametrize("weak", [{"hindcast_skill": -0.01}, {"hindcast_confidence": 0.9}])
def test_network_that_fails_its_hindcast_does_not_project(weak):
    others = {name: {"cv_skill": 0.1} for name in ("cnn", "tcn")}
    assert by_default(gru=weak, **others) == (["gru"], ["cnn"])


def test_one_lucky_network_among_many_shows_nothing():
    unsure = {name: {"cv_confidence": 0.6} for name in ("cnn", "tcn")}
    assert by_default(gru={}, blend={}, **unsure) == (["climatology"], [])
    assert by_default(gru={}, ridge={}, **unsure) == (["ridge"], [])
    unsure = {name: {"cv_skill": 0.1, "hindcast_confidence": 0.9} for name in ("cnn", "tcn")}
    assert by_default(gru={}, **unsure) == (["gru"], [])
