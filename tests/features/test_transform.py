import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aridcast.data.months import january
from aridcast.data.panel import Series
from aridcast.features.transform import Transform
from aridcast.features.windows import examples, learnable_months, windows_before

START = january(2016)
VARIABLES = ("evi", "precipitation", "temperature")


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
    transform = Transform.fit(series, january(2022), "zscore")
    months = learnable_months(series.before(january(2022)), lead_in=24)
    windows, targets = examples(series, transform, months, 24)
    assert windows.shape == (48, 24, 5)
    assert transform.unscale_target(windows[0, :, 0], months[:24]) == pytest.approx(
        np.arange(24), abs=1e-4
    )
    assert transform.unscale_target(targets, months) == pytest.approx(np.arange(24, 72), abs=1e-4)
    assert windows[0, 2, 3:] == pytest.approx([1, 0], abs=1e-6)  # March


def test_filled_month_is_never_a_target():
    series = counting_series()
    series.values[30, 0] = np.nan
    transform = Transform.fit(series, january(2022), "zscore")
    months = learnable_months(series.before(january(2022)), lead_in=24)
    windows, targets = examples(series, transform, months, 24)
    assert len(targets) == 47
    assert np.isfinite(windows).all()


def test_anomalies_are_of_one_size_through_the_year_and_rain_is_rooted():
    random, months = np.random.default_rng(0), START + np.arange(1200)
    season = 1.5 + np.sin(2 * np.pi * months / 12)
    noise = random.standard_normal((1200, 2))
    values = np.column_stack([season * (0.2 + 0.02 * noise[:, 0]), (10 + noise[:, 1]) ** 2])
    transform = Transform.fit(Series(START, values), months[-1] + 1, "anomaly", VARIABLES[:2])
    scaled = transform.features(values, months)
    assert scaled[:, 0].reshape(-1, 12).std(axis=0) == pytest.approx(np.ones(12), abs=0.35)
    assert np.corrcoef(scaled[:, 1], noise[:, 1])[0, 1] > 0.99
    assert transform.features(values * np.nan, months)[:, :2] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("power", "bend"), [(0, 0), (1, 20)])
def test_target_is_bent_where_it_varies_with_its_level_and_comes_back_unchanged(power, bend):
    months = START + np.arange(240)
    level = 0.3 + 0.2 * np.sin(2 * np.pi * months / 12)
    noise = np.random.default_rng(0).standard_normal(240)
    series = Series(START, (level + 0.03 * noise * (level / 0.3) ** power)[:, None])
    transform = Transform.fit(series, series.end, "anomaly", VARIABLES[:1])
    assert transform.bend == bend
    values = np.linspace(-0.3, 0.9, 240)
    scaled = transform.scale_target(values, months)
    assert transform.unscale_target(scaled, months) == pytest.approx(values)
    assert transform.target_unit.mean() == pytest.approx(0.03, rel=0.15)


def test_months_and_drivers_that_never_vary_give_finite_anomalies():
    series = Series(START, np.tile([0.1, 0, 20.3], (60, 1)))
    transform = Transform.fit(series, START + 48, "anomaly", VARIABLES)
    series.values[50] = [0.1001, 4, 21.3]
    window = windows_before(series, transform, np.array([START + 51]), 2)
    assert window[0, :, :3] == pytest.approx(np.array([[0, 0, 0], [1, 2, 1]]), abs=1e-4)


def test_gap_in_the_target_keeps_part_of_the_last_anomaly():
    series = counting_series()
    series.values[100:102, 0] = np.nan
    transform = Transform.fit(series, START + 96, "anomaly", VARIABLES)
    last, *gaps = windows_before(series, transform, np.array([START + 102]), 3)[0, :, 0]
    assert 0.8 < transform.carry < 1
    assert gaps == pytest.approx(last * transform.carry ** np.array([1, 2]))


@given(
    seed=st.integers(0, 1000),
    month=st.integers(48, 107),
    kind=st.sampled_from(["departure", "zscore", "anomaly"]),
    interpolate=st.booleans(),
)
def test_held_out_window_ignores_its_target_month_and_later_ones(seed, month, kind, interpolate):
    random = np.random.default_rng(seed)
    values = np.where(random.random((108, 3)) < 0.3, np.nan, random.random((108, 3)))
    changed = values.copy()
    changed[month:] = 5

    def window(series):
        transform = Transform.fit(
            series, START + 48, kind, VARIABLES, interpolate_drivers=interpolate
        )
        return windows_before(series, transform, np.array([START + month]), 24)

    np.testing.assert_array_equal(window(Series(START, values)), window(Series(START, changed)))
