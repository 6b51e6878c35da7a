import numpy as np
import pytest

from aridcast.evaluation.metrics import score, warning_rates


def test_scores_of_a_worked_example():
    observed = np.array([0.1, 0.2, 0.3, 0.4])
    scores = score(observed, observed + np.array([0.06, -0.08, 0, 0]), observed + 0.2)
    expected = {"rmse": 0.05, "mae": 0.035, "r2": 0.8, "nse": 0.8, "accuracy": 0.5, "skill": 0.75}
    assert scores == pytest.approx(expected | {"climatology_rmse": 0.2})


def test_constant_observations_have_no_r2_or_skill():
    flat = np.full(4, 0.2)
    scores = score(flat, flat, flat)
    assert np.isnan([scores["r2"], scores["skill"]]).all()


def test_warning_rates_are_shares_of_events_and_of_other_months():
    happened, warned = np.array([[1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0]], bool)
    assert warning_rates(happened, warned) == {"hit_rate": 2 / 3, "false_alarm_rate": 1 / 4}
    assert np.isnan(warning_rates(happened[3:], warned[3:])["hit_rate"])
