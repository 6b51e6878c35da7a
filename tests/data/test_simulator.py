import pandas as pd
import pytest
from helpers import real_file

from aridcast.data.simulator import draw_weather, respond, simulated_sample


def test_sample_is_fixed():
    totals = simulated_sample()[["evi", "precipitation", "temperature"]].sum()
    assert totals.tolist() == pytest.approx([94.1628, 24760.5, 10933.1], abs=1e-3)


def test_response_to_rain_is_nonlinear():
    rain, temperature = draw_weather(years=100, seed=1)
    dry, usual, wet = (respond(rain * f, temperature, seed=1).mean() for f in (0.5, 1, 1.5))
    assert usual - dry > 2 * (wet - usual) > 0


def test_sample_is_about_as_noisy_as_the_real_record():
    def noise(record):
        anomaly = record.evi - record.groupby(["region", record.date.dt.month]).evi.transform(
            "mean"
        )
        return anomaly.std(), anomaly.autocorr()

    real = pd.read_csv(real_file("kurdistan.csv"), parse_dates=["date"])
    assert noise(simulated_sample()) == pytest.approx(noise(real), rel=0.15)
