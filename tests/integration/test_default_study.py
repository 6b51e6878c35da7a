"""The default study on a real record, and on that record with its weather shuffled."""

import pandas as pd
import pytest
from helpers import real_file, shuffled

import aridcast

pytestmark = pytest.mark.integration


def selected_on(record):
    aridcast.train("vegetation", record, name="s")
    return aridcast.select("s")


def test_real_weather_gives_a_projection_model_and_shuffled_weather_none():
    record = pd.read_csv(real_file("kurdistan.csv"), parse_dates=["date"])
    real = selected_on(record)
    board = real.leaderboard.set_index("model")
    assert real.projection_model
    assert board.cv_rmse[real.model] == board.cv_rmse[board.stable].min()
    assert board.cv_rmse[real.model] < 0.8 * board.cv_rmse["damped_persistence"]

    unrelated = selected_on(shuffled(record, ["precipitation", "temperature"], seed=0))
    assert unrelated.model != "climatology"
    assert unrelated.projection_model is None
    assert "There is no projection model" in unrelated.findings[-1]
