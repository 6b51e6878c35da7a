import numpy as np
import pandas as pd
import pytest
from helpers import runs_of, small_record
from scipy.stats import norm

import aridcast

CHANCES = ["below_normal", "near_normal", "above_normal"]


def test_twelve_leads_with_chances_that_agree_with_the_interval(finished):
    result = finished.result.forecast
    table = result.forecast
    assert table.lead.tolist() == [*range(1, 13)] * 2
    assert table.date.tolist() == [*pd.date_range("2025-01", periods=12, freq="MS")] * 2
    spread = (table.upper - table.lower) / (2 * norm.ppf(0.95))
    below = norm.cdf(table.tercile_low, table["mean"], spread)
    assert table.below_normal.tolist() == pytest.approx(below.tolist())
    assert table[CHANCES].sum(axis=1).tolist() == pytest.approx([1] * 24)
    assert result.forecast_skill[["skill", "hit_rate", "false_alarm_rate"]].shape == (12, 3)
    assert set(table.model_uri) == {"models:/s/1"}


def test_newer_months_after_a_dry_winter_lower_the_forecast_without_retraining(finished_store):
    record = small_record()
    winter = record[record.date.between("2024-01", "2024-03")]
    winter = winter.assign(date=winter.date + pd.DateOffset(years=1), evi=0.1, precipitation=5.0)
    newer = pd.concat([record[record.date >= "2024-04"], winter])
    fits = len(runs_of(finished_store.client, "s"))
    result = aridcast.forecast("s", newer, set={"horizon": 2})

    assert len(runs_of(finished_store.client, "s")) == fits + 1
    assert result.forecast.date.tolist() == [pd.Timestamp("2025-04"), pd.Timestamp("2025-05")] * 2
    assert (result.forecast.below_normal > 0.5).all()
    assert set(result.status.status) == {"below normal"}
    assert result.status.rain_3_months.tolist() == [15, 15]
    assert (result.seasons.months_past > 0).all()
    assert (result.seasons.below_normal > 0.8).all()


def test_season_total_is_the_sum_of_its_months_and_less_sure_than_if_they_were_independent(
    finished,
):
    result = finished.result.forecast
    assert len(result.seasons) == 2
    for season in result.seasons.itertuples():
        table = result.forecast[result.forecast.region == season.region]
        months = table[table.date.between(season.start, season.end)]
        assert season.start.month <= 4 <= season.end.month
        assert season.total == pytest.approx(months["mean"].sum())
        widths = months.upper - months.lower
        assert np.linalg.norm(widths) < season.upper - season.lower < widths.sum()


def test_dry_outlook_lowers_its_own_region_from_the_second_month(finished_store):
    plain = finished_store.result.forecast.forecast
    tilted = aridcast.forecast("s", rain_outlook={"=1+1": (80, 15, 5)}).forecast
    change = tilted["mean"] - plain["mean"]
    assert change.tolist() == pytest.approx(tilted.rain_outlook_effect.tolist(), abs=1e-6)
    named = tilted.region == "=1+1"
    assert (change[named & tilted.lead.between(2, 4)] < -1e-3).all()
    assert change[~named | (tilted.lead == 1)].abs().max() < 1e-6


def test_forecast_cannot_change_how_the_model_was_trained(finished_store):
    with pytest.raises(aridcast.InputError, match="forecast cannot change 'drivers'"):
        aridcast.forecast("s", set={"drivers": []})
