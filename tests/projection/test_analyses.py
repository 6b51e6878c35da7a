import numpy as np
import pandas as pd
import pytest

from aridcast.data.months import january
from aridcast.projection import analyses
from aridcast.projection.bands import chance, relative_change

START = january(2025)


def test_papers_band_is_two_sigma_growing_threefold_over_312_months():
    band = analyses.monthly_band(np.repeat([[0.1], [0.3]], 312, axis=1), START, "two_sigma")
    assert band["upper"][[0, -1]] == pytest.approx([0.4, 0.8])
    assert band["date"][-1] == pd.Timestamp("2050-12-01")


def test_default_band_holds_ninety_percent_of_chains():
    band = analyses.monthly_band(np.arange(101.0)[:, None], START, "ninety_percent")
    assert [band[key][0] for key in ("lower", "mean", "upper")] == pytest.approx([5, 50, 95])


def test_annual_means_cover_whole_years_alone():
    paths = np.concatenate([[9] * 3, [1] * 12, [2] * 12, [9] * 5])[None]
    assert analyses.annual_means(paths, START - 3).tolist() == [[1, 2]]


def test_a_change_is_taken_within_each_chain_and_keeps_its_sign_below_zero():
    baseline = np.array([[-0.1], [-0.3]])
    change = relative_change(baseline - 0.02, baseline)
    assert [change[f"delta_percent{end}"][0] for end in ("_lower", "", "_upper")] == pytest.approx(
        [-10] * 3
    )


def test_a_chance_of_zero_among_few_chains_is_not_certain():
    few, many = (chance(np.zeros((count, 1), bool)) for count in (20, 2000))
    assert few["probability"] == few["probability_lower"] == 0
    assert few["probability_upper"] > 0.08 > 0.001 > many["probability_upper"]


def test_peak_is_each_chains_own_and_not_that_of_their_mean():
    paths = np.zeros((3, 12))
    paths[[0, 1, 2], [3, 3, 4]] = 9
    [year] = analyses.yearly_figures(paths, START).to_dict("records")
    assert (year["peak"], year["peak_month"], year["january_june_sum"]) == (9, 4, 9)


def test_a_southern_season_is_summed_across_new_year():
    paths = np.tile([5, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 4.0], (2, 3))
    paths[1, 11] = 6
    [table] = analyses.seasonal_figures(paths, START, [range(10, 14)])
    assert table.year.tolist() == [2026, 2027]
    assert (table.season[0], table.total.tolist()) == ("Nov-Feb", [12, 11])
    assert (table.peak_month_lower[0], table.peak_month_upper[0]) == (12, 1)


def test_each_chain_tips_at_the_centre_of_its_first_low_five_years():
    years, falls = np.arange(2025, 2035), [1] * 5 + [0] * 5
    figures = analyses.tipping(years, np.array([falls] * 3 + [[1] * 10]), limit=0.5)
    assert (figures["tipping_year"], figures["tipping_probability"]) == (2030, 0.75)
    assert np.isnan(figures["tipping_year_upper"])


def test_decades_hold_the_years_that_were_projected():
    years = np.array([2029, 2030, 2031])
    assert analyses.decade_means(years, np.array([[1, 2, 4]])).tolist() == [[1, 3]]
    assert analyses.decade_labels(years)["years"].tolist() == [1, 2]
