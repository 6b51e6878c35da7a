import numpy as np
import pytest
from scipy import signal

from aridcast.evaluation.intervals import (
    SIGMAS,
    calibrate,
    crps,
    error_correlation,
    interval_scores,
)


def test_crps_matches_its_definition_by_sampling():
    first, second = 2 * np.random.default_rng(0).standard_normal((2, 400_000))
    sampled = np.abs(first - 1.5).mean() - np.abs(first - second).mean() / 2
    assert crps(np.array(1.5), np.array(2.0)) == pytest.approx(sampled, rel=0.01)


def test_calibration_finds_each_regions_and_leads_size_and_then_covers():
    true, region = np.array([[0.3, 0.6], [0.9, 1.5]]), np.arange(8000) % 2
    old, new = true[region] * np.random.default_rng(0).standard_normal((2, 8000, 2))
    old[::7, 1] = np.nan
    spread = calibrate(old, region, regions=2)
    assert spread == pytest.approx(true, rel=0.05)
    scores = interval_scores(new, spread[region], SIGMAS["ninety_percent"])
    assert scores["coverage"] == pytest.approx(0.9, abs=0.01)


def test_a_few_lucky_errors_do_not_give_a_narrow_interval():
    assert calibrate(np.zeros((0, 1)), np.zeros(0, int), regions=1).item() == 1
    assert calibrate(np.zeros((2, 1)), np.zeros(2, int), regions=1).item() > 0.7


def test_error_correlation_fades_with_distance():
    shocks = np.random.default_rng(0).standard_normal((5000, 30))
    errors = signal.lfilter([1], [1, -0.6], shocks)[:, -3:]
    expected = [[1, 0.6, 0.36], [0.6, 1, 0.6], [0.36, 0.6, 1]]
    assert error_correlation(errors) == pytest.approx(np.array(expected), abs=0.03)
