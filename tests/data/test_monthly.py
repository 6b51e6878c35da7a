"""Units, and values that are not monthly."""

import numpy as np
import pandas as pd
import pytest

import aridcast


def tidy(dates, settings=None, **columns):
    return aridcast.check(pd.DataFrame({"date": dates, **columns}), set=settings).table


MONTHS = pd.date_range("2021", periods=3, freq="MS")
DAYS = pd.date_range("2021", "2021-03-31")


def test_declared_units_are_converted():
    units = {
        "units": {"precipitation": "kg m-2 s-1", "temperature": "K"},
        "scale_factors.target": 0.0001,
    }
    row = tidy(MONTHS, units, evi=3500, precipitation=1e-5, temperature=293.15).iloc[0]
    assert row[2:].tolist() == pytest.approx([0.35, 26.784, 20])
    row = tidy(MONTHS, **{"Rain (mm/day)": 2, "Temp (°F)": 68}).iloc[1]
    assert row[2:].tolist() == pytest.approx([56, 20])


@pytest.mark.parametrize(
    ("columns", "remedy"),
    [
        ({"precipitation": 1e-5}, "units.precipitation='kg m-2 s-1'"),
        ({"precipitation": 0.08}, "units.precipitation=m"),
        ({"temperature": 293.15}, "units.temperature=K"),
        ({"temperature": 240}, "scale_factors.temperature=0.1"),
        ({"temperature": 15000}, "scale_factors.temperature=0.02"),
        ({"evi": 3500}, "scale_factors.target=0.0001"),
    ],
)
def test_undeclared_units_are_refused_with_the_likely_setting(columns, remedy):
    with pytest.raises(aridcast.InputError, match=remedy):
        tidy(MONTHS, **columns)


def test_fill_values_are_gaps_before_any_scaling():
    table = tidy(
        MONTHS, {"scale_factors.target": 0.0001}, evi=[-3000, 2000, -9999], temperature=[1, -999, 1]
    )
    assert table.iloc[:, 2:].isna().to_numpy().tolist() == [
        [True, False],
        [False, True],
        [True, False],
    ]


def test_daily_rain_is_summed_and_half_a_month_is_a_gap():
    rain = np.where((DAYS.month == 2) & (DAYS.day > 14) | (DAYS == "2021-03-05"), np.nan, 2.0)
    table = tidy(DAYS, precipitation=rain, temperature=DAYS.day)
    np.testing.assert_allclose(table.precipitation, [62, np.nan, 62])
    assert table.temperature.tolist() == [16, 14.5, 16]


def test_sixteen_day_composites_are_averaged_and_their_rain_is_shared_out():
    dates = pd.date_range("2021", periods=8, freq="16D")
    table = tidy(dates, ndvi=np.arange(8) / 10, precipitation=[16, 32, 16, 16, 16, 16, 16, 16])
    assert table.ndvi.tolist() == pytest.approx([0.05, 0.25, 0.45, 0.65])
    assert table.precipitation.tolist() == pytest.approx([16 + 30, 2 + 27, 31, 30])


def test_dekads_add_up_and_a_repeated_monthly_total_counts_once():
    dekads = DAYS[DAYS.day.isin([1, 11, 21])]
    assert tidy(dekads, precipitation=[1, 2, 4] * 3).precipitation.tolist() == pytest.approx(
        [7] * 3
    )
    assert tidy(dekads, precipitation=np.repeat([5, 6, 7], 3)).precipitation.tolist() == [5, 6, 7]


@pytest.mark.parametrize(
    "dates", [["2/1/2016", "3/1/2016"], ["1/2/2016", "1/3/2016"], ["42401", "42430"]]
)
def test_the_monthly_reading_of_dates_wins(dates):
    assert tidy(dates, evi=0.2).date.dt.strftime("%Y-%m").tolist() == ["2016-02", "2016-03"]


def test_two_digit_years_are_in_the_past():
    assert tidy(["Dec-59", "Jan-60"], evi=0.2).date.dt.year.tolist() == [1959, 1960]


def test_a_second_date_in_one_month_is_refused_not_averaged():
    dates = pd.date_range("2021", periods=12, freq="MS").append(pd.DatetimeIndex(["2021-04-15"]))
    with pytest.raises(aridcast.InputError, match="North has 2021-04 twice"):
        tidy(dates, region="North", evi=np.arange(13) / 20)
