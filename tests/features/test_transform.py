import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aridcast.data.months import january
from aridcast.data.panel import Series
from aridcast.features.transform import Transform
from aridcast.features.windows import examples, windows_before

START = january(2016)


def counting_series(months=108):
    return Series(START, np.arange(months, dtype=float)[:, None] * [1, 10, 100])


def test_target_gap_takes_the_training_mean_of_its_month_and_drivers_are_interpolated():
    series = counting_series()
    series.values[[12, 84]] = np.nan
    filled = Transform.fit(series, START + 36, interpolate_drivers=True).fill(series)
    assert filled[12].tolist() == [12, 120, 1200]
    assert filled[84].tolist() == [12, 120, 1200]


def test_month_never_measured_lies_between_its_neighbours():
    series = counting_series(24)
    series.values[[3, 15], 0] = np.nan
    assert Transform.fit(series, START + 24, interpolate_drivers=False).climatology[3, 0] == 9


def test_window_ends_the_month_before_its_target_and_has_five_features():
    series = counting_series()
    transform = Transform.fit(series, january(2022), interpolate_drivers=True)
    windows, targets = examples(series, transform, range(january(2022)), 24)
    assert windows.shape == (48, 24, 5)
    assert transform.unscale_target(windows[0, :, 0]) == pytest.approx(np.arange(24), abs=1e-4)
    assert transform.unscale_target(targets) == pytest.approx(np.arange(24, 72), abs=1e-4)
    assert windows[0, 2, 3:] == pytest.approx([1, 0], abs=1e-6)  # March


def test_filled_month_is_never_a_target():
    series = counting_series()
    series.values[30, 0] = np.nan
    transform = Transform.fit(series, january(2022), interpolate_drivers=True)
    windows, targets = examples(series, transform, range(january(2022)), 24)
    assert len(targets) == 47
    assert np.isfinite(windows).all()


@given(seed=st.integers(0, 1000), month=st.integers(48, 107), interpolate=st.booleans())
def test_held_out_window_ignores_its_target_month_and_all_later_ones(seed, month, interpolate):
    random = np.random.default_rng(seed)
    values = np.where(random.random((108, 3)) < 0.3, np.nan, random.random((108, 3)))
    changed = values.copy()
    changed[month:] = 5

    def window(series):
        transform = Transform.fit(series, START + 48, interpolate_drivers=interpolate)
        return windows_before(series, transform, np.array([START + month]), 24)

    np.testing.assert_array_equal(window(Series(START, values)), window(Series(START, changed)))
