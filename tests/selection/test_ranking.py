import math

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
