import numpy as np
import pandas as pd
import pytest

from aridcast.data.months import january
from aridcast.projection.analyses import decadal_means, drought_risk, monthly_band, tipping_year
from aridcast.projection.years import yearly_figures

START = january(2025)


def test_papers_band_is_two_sigma_growing_threefold_over_312_months():
    band = monthly_band(np.repeat([[0.1], [0.3]], 312, axis=1), START, "two_sigma")
    assert band.upper.iloc[[0, -1]].tolist() == pytest.approx([0.4, 0.8])
    assert band.date.iloc[-1] == pd.Timestamp("2050-12-01")


def test_default_band_holds_ninety_percent_of_chains():
    band = monthly_band(np.arange(101.0)[:, None], START, "ninety_percent")
    assert band.loc[0, ["lower", "mean", "upper"]].tolist() == pytest.approx([5, 50, 95])


def test_drought_risk_counts_chains_by_their_mean_over_whole_years():
    paths = np.full((4, 3 + 24 + 5), 0.2)
    paths[:, :3] = 0  # the end of 2024 is no whole year
    paths[0, 3:15] = 0.1
    paths[1:, 15] = 0  # one bad month is no drought year
    risk = drought_risk(paths, START - 3, threshold=0.15)
    assert risk[["year", "probability"]].to_numpy().tolist() == [[2025, 0.25], [2026, 0]]


def test_phenology():
    [year] = yearly_figures(np.array([1, 2, 3, 9, 3, 2, 1, 1, 1, 1, 0, 0]), START).to_dict(
        "records"
    )
    assert year == {"year": 2025, "mean": 2, "peak_month": 4, "peak": 9, "january_june_sum": 20}


def test_tipping_year_is_the_centre_of_the_first_low_five_years():
    annual = pd.Series([1, 1, 1, 1, 1, 0, 0, 0, 0, 0], range(2025, 2035))
    assert tipping_year(annual, observed_mean=1, observed_sd=0.5) == 2030
    assert tipping_year(annual, observed_mean=1, observed_sd=1) is None


def test_decades_compare_each_scenario_with_its_own_regions_baseline():
    means = {("a", "baseline"): 2, ("a", "dry"): 1, ("b", "baseline"): 4, ("b", "dry"): 5}
    annual = pd.DataFrame(
        {"region": region, "scenario": scenario, "year": year, "mean": mean}
        for (region, scenario), mean in means.items()
        for year in (2029, 2030, 2031)
    )
    thirties = decadal_means(annual).query("decade == 2030")
    assert thirties.delta_percent.tolist() == [0, -50, 0, 25]
    assert set(thirties.years) == {2}
