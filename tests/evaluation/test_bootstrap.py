import numpy as np
from scipy import signal

from aridcast.evaluation.bootstrap import BEYOND_NOISE, confidence_of_lead
from aridcast.evaluation.hindcast import confidence_in_weather

MONTHS, REGIONS = np.tile(np.arange(48), 8), np.repeat(np.arange(8), 48)


def claims(advantage):
    """The share of 200 records, of persistent errors that all regions share, that show a lead."""
    shocks = np.random.default_rng(0).standard_normal((200, 2, 48))
    errors = np.tile(signal.lfilter([1], [1, -0.5], shocks), 8)
    found = [confidence_of_lead(MONTHS, REGIONS, a / advantage, b) for a, b in errors]
    return np.mean(np.array(found) > BEYOND_NOISE)


def test_equal_forecasts_seldom_show_a_lead_and_a_much_better_one_does():
    assert claims(advantage=1) <= 0.08
    assert claims(advantage=2) >= 0.9


def test_errors_that_last_for_years_need_longer_blocks():
    shocks = np.random.default_rng(0).standard_normal((200, 2, 408))
    errors, months = signal.lfilter(np.ones(48), [1], shocks)[..., 48:], np.arange(360)
    claimed = [
        np.mean([confidence_of_lead(months, 0 * months, *e, memory) > BEYOND_NOISE for e in errors])
        for memory in (0, 48)
    ]
    assert claimed[1] < 0.12 < claimed[0] / 2


def test_identical_forecasts_and_tiny_samples_show_no_lead():
    errors = np.random.default_rng(0).standard_normal(len(MONTHS))
    assert confidence_of_lead(MONTHS, REGIONS, errors * (1 - 1e-7), errors) < 0.51
    assert confidence_of_lead(MONTHS[:11], REGIONS[:11], errors[:11] / 9, errors[:11]) == 0


def test_few_shuffles_cannot_give_much_confidence_in_the_weather():
    best_of_four = np.array([1.0, 2, 3, 4])
    assert abs(confidence_in_weather([best_of_four]) - 3 / 4) < 0.02
    assert abs(confidence_in_weather([best_of_four] * 3) - 63 / 64) < 0.005
    assert confidence_in_weather([np.ones(4)] * 3) == 0
