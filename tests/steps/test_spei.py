import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import launch, weather_record
from hypothesis import given
from hypothesis import strategies as st

import aridcast
from aridcast.indices.standardise import BOUND, fit_parameters, running_sums, standardise

RECORD = weather_record()
ONE = RECORD[RECORD.region == "Simulated plain"].reset_index(drop=True)


def test_sums_far_outside_the_calibration_are_finite_rightly_signed_and_flagged():
    record = ONE[["date"]].assign(balance=np.random.default_rng(0).normal(-200, 15, len(ONE)))
    extremes = record.date.isin(pd.to_datetime(["2023-07-01", "2024-07-01"]))
    record.loc[extremes, "balance"] = [-400, 400]
    table = aridcast.spei(record, 1, calibration=(1985, 2020)).table[extremes]
    assert table.spei_1.tolist() == [-BOUND, BOUND]
    assert table.clipped_1.all()


@pytest.mark.parametrize("wet_summers", [0, 1, 2, 5, 30])
def test_spi_of_a_rainless_month_is_finite_and_never_wet(wet_summers):
    dry = ONE.date.dt.month.isin([6, 7, 8]) & (ONE.date.dt.year >= 1985 + wet_summers)
    record = ONE.assign(precipitation=(ONE.precipitation + 1).mask(dry, 0))
    table = aridcast.spei(record, [1, 3], index="spi").table
    assert np.isfinite(table.spi_1).all()
    assert table.spi_1[dry].between(-1.2, 0).all()
    assert wet_summers or (table.spi_3[dry & (ONE.date.dt.month == 8)] == 0).all()


def test_balance_that_never_varies_is_normal():
    record = ONE[["date"]].assign(balance=np.where(ONE.date.dt.month == 1, 0.1, ONE.precipitation))
    assert aridcast.spei(record, 1).table.spei_1[::12].abs().max() < 1e-6


def test_three_years_are_refused_and_under_thirty_warned_of(caplog):
    with pytest.raises(aridcast.InputError, match=r"36 months.*minimum is 10 years"):
        aridcast.spei(ONE[:36], 3)
    aridcast.spei(ONE[:360], 3)
    assert "unreliable" not in caplog.text
    aridcast.spei(ONE[:348], 3)
    assert "calibrated on 29 years" in caplog.text


def test_one_missing_month_leaves_as_many_gaps_as_the_scale():
    table = aridcast.spei(ONE.drop(100), 6).table
    assert list(table.index[table.spei_6.isna()]) == [*range(5), *range(100, 106)]


def test_calibration_outside_the_record_names_both_periods():
    with pytest.raises(aridcast.InputError, match=r"1981 to 2010.*1990-01 to 2024-12"):
        aridcast.spei(ONE[ONE.date >= "1990"], 3, calibration="1981-2010")


def test_months_after_the_calibration_change_neither_the_fit_nor_earlier_values():
    changed = RECORD.copy()
    changed.loc[changed.date >= "2015", ["precipitation", "temperature"]] *= 1.5
    first, second = (aridcast.spei(r, 12, calibration=(1985, 2014)) for r in (RECORD, changed))
    assert first.fit == second.fit
    early = first.table.date < "2015"
    pd.testing.assert_frame_equal(first.table[early], second.table[early])
    assert (first.table.spei_12 != second.table.spei_12)[~early].mean() > 0.99


def test_record_that_starts_in_july_gives_the_same_values():
    from_july = aridcast.spei(ONE[6:], 3, calibration=(1987, 2024)).table
    whole = aridcast.spei(ONE, 3, calibration=(1987, 2024)).table
    assert from_july.spei_3[2:].tolist() == pytest.approx(whole.spei_3[8:].tolist())


def test_each_region_is_computed_as_if_alone_with_its_own_latitude_and_years():
    other = ONE[60:-7].assign(region="South", latitude=-30.0)
    together = aridcast.spei(pd.concat([ONE, other]), 6).table.query("region == 'South'")
    alone = aridcast.spei(other.drop(columns="latitude"), 6, latitude=-30).table
    pd.testing.assert_frame_equal(together.reset_index(drop=True), alone)


@given(seed=st.integers(0, 1000), skew=st.sampled_from([-1, 1]), start=st.integers(0, 11))
def test_index_is_standard_and_keeps_the_order_of_each_calendar_month(seed, skew, start):
    sums = skew * np.random.default_rng(seed).gamma(4, 20, (70, 720))
    index = standardise(sums, start, fit_parameters(sums, start))
    assert (index.mean(), index.std()) == pytest.approx((0, 1), abs=0.03)
    in_order = np.take_along_axis(index[:, ::12], sums[:, ::12].argsort(), axis=1)
    assert (np.diff(in_order) >= 0).all()


def test_saved_fit_puts_other_weather_on_the_same_scale():
    first = aridcast.spei(RECORD, [3, 12], save_fit="fit.json")
    recent = RECORD[RECORD.date >= "2023"].drop(columns="latitude")
    again = aridcast.spei(recent, fit="fit.json").table.dropna()
    expected = first.table[first.table.date >= "2023-12"]
    assert again.spei_12.tolist() == pytest.approx(expected.spei_12.tolist())
    warmer = aridcast.spei(RECORD.assign(temperature=RECORD.temperature + 2), 12, fit=first.fit)
    assert warmer.table.spei_12.mean() < -0.5


@pytest.mark.parametrize(
    ("record", "options", "message"),
    [
        (ONE.drop(columns="latitude"), {}, "--latitude"),
        (ONE.drop(columns="temperature"), {}, "SPEI needs"),
        (ONE.assign(temperature=ONE.temperature + 273.15), {}, "kelvin"),
        (ONE.assign(tmin=9, tmax=3), {}, "tmin is above tmax"),
        (ONE.assign(latitude=ONE.index % 2 * 10), {}, "several latitudes"),
        (ONE[["date"]], {}, "none of the columns"),
        (ONE, {"latitude": 91}, "latitude"),
        (ONE, {"scale": 49}, "from 1 to 48"),
        (ONE, {"calibration": "1990"}, "calibration"),
        (ONE, {"fit": "absent.json"}, "Cannot read"),
        (ONE, {"out": "a.csv", "events": "a.csv"}, "already an input or output"),
    ],
)
def test_bad_input_names_the_cause_and_writes_nothing(tmp_path, record, options, message):
    with pytest.raises(aridcast.InputError, match=message):
        aridcast.spei(record, **{"scale": 3, "out": "spei.csv"} | options)
    assert list(tmp_path.iterdir()) == []


def test_command_writes_its_files_without_loading_mlflow_and_spares_its_input(tmp_path):
    ONE.assign(region="=1+1").to_csv("weather.csv", index=False)
    command = [sys.executable, "-X", "importtime", "-m", "aridcast", "spei", "--data=weather.csv"]
    files = ["--out=new/spei.csv", "--events=events.csv", "--decomposition=parts.csv"]
    log = launch(*command, "--scale=3", "--scale=12", *files, cwd=tmp_path).stderr
    assert not {line.split("|")[-1].strip() for line in log.splitlines()} & {"mlflow", "keras"}
    lines = Path("new/spei.csv").read_text().splitlines()
    assert lines[0].startswith("date,region,spei_3,spei_12,")
    assert lines[1].startswith("1985-01-01,'=1+1,,,")
    assert set(pd.read_csv("events.csv").scale) == set(pd.read_csv("parts.csv").scale) == {3, 12}
    with pytest.raises(aridcast.InputError, match="already an input"):
        aridcast.spei("weather.csv", 3, out="weather.csv")


@given(scale=st.integers(1, 48), months=st.integers(1, 80))
def test_running_sums_equal_those_of_pandas(scale, months):
    values = np.random.default_rng(0).random((130, months))
    values[3, months // 2] = np.nan
    expected = pd.DataFrame(values.T).rolling(scale).sum().T
    np.testing.assert_allclose(running_sums(values, scale), expected)
