"""The default study on a real record, and on that record with its weather shuffled."""

import pandas as pd
import pytest
from helpers import real_file, shuffled

import aridcast

pytestmark = pytest.mark.integration


def selected_on(record, name="s"):
    aridcast.train("vegetation", record, name=name)
    return aridcast.select(name)


def test_real_weather_gives_a_projection_model_and_shuffled_weather_none():
    record = pd.read_csv(real_file("kurdistan.csv"), parse_dates=["date"])
    real = selected_on(record)
    board = real.leaderboard.set_index("model")
    assert real.projection_model
    assert board.cv_rmse[real.model] == board.cv_rmse[board.stable].min()
    assert board.cv_rmse[real.model] < 0.8 * board.cv_rmse["damped_persistence"]

    projected = aridcast.project("s", set={"scenarios": "paper", "projection.drought_year": 2022})
    summary = projected.projection_summary.set_index("scenario")
    baseline, worst = summary.loc["baseline"], summary.loc["SSP5-8.5"]
    assert 0.02 < baseline.worst_year_probability.mean() < 0.25
    assert (baseline.annual_sd / baseline.observed_sd).between(0.7, 1.3).all()
    assert (baseline.period_mean / baseline.observed_mean).between(0.95, 1.05).all()
    assert (worst.period_delta_percent_upper < 0).all()
    assert set(worst.headline) == {"excludes warming"}

    unrelated = selected_on(shuffled(record, ["precipitation", "temperature"], seed=0), "t")
    assert unrelated.model != "climatology"
    assert unrelated.projection_model is None
    assert "There is no projection model" in unrelated.findings[-1]
