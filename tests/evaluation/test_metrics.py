import numpy as np
import pytest

from aridcast.evaluation.errors_by_season import error_spread
from aridcast.evaluation.metrics import score


def test_scores_of_a_worked_example():
    observed = np.array([0.1, 0.2, 0.3, 0.4])
    scores = score(observed, observed + np.array([0.06, -0.08, 0, 0]), observed + 0.2)
    expected = {"rmse": 0.05, "mae": 0.035, "r2": 0.8, "nse": 0.8, "accuracy": 0.5, "skill": 0.75}
    assert scores == pytest.approx(expected | {"climatology_rmse": 0.2})


def test_constant_observations_have_no_r2_or_skill():
    flat = np.full(4, 0.2)
    scores = score(flat, flat, flat)
    assert np.isnan([scores["r2"], scores["skill"]]).all()


def test_error_spread_pools_neighbouring_months_across_the_new_year():
    spread = error_spread(np.array([11, 12, 17]), np.array([3.0, -4.0, 1.0]))
    assert spread[[0, 1, 5, 8]] == pytest.approx([12.5**0.5, 4, 1, (26 / 3) ** 0.5])
