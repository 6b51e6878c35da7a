from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import panel_of, real_file, study, weather_record

import aridcast
from aridcast.data.months import as_dates
from aridcast.projection.drought import obstacle
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.projector import Projector

RECORD = weather_record(60).query("region == 'Simulated plain'")
HOT = {"name": "hot", "warming": 2.8, "by": 2026}


def projector(record, *scenarios, **settings):
    settings = study("drought", scenarios=scenarios, **settings)
    return Projector(ProjectionPlan.of(settings, panel_of(record, "drought")), None)


def summary_of(record, *scenarios):
    tables = projector(record, *scenarios).run(lambda _: None)
    return tables["projection_summary"].groupby("scenario").mean(numeric_only=True)


def test_chains_equal_the_spei_command_on_their_weather():
    running = projector(RECORD, HOT | {"rain_percent": -10}, projection__chains=2)
    plan, [region] = running.plan, running.plan.climate
    months = plan.months(region)
    drawn = plan.climate[region].draw(months, plan.chains, plan.study.seed)
    chains = plan.changes(region)["hot"].apply(drawn, plan.weather.variables, plan.chains, 0)
    calibration = "{}-{}".format(*plan.history.index_fit["calibration"])
    expected = []
    for weather in chains:
        future = pd.DataFrame(weather, columns=plan.weather.variables)
        joined = pd.concat(
            [RECORD, future.assign(date=as_dates(months), region=region, latitude=35.0)]
        )
        expected.append(
            aridcast.spei(joined, 12, calibration=calibration).table.spei_12[-len(months) :]
        )
    projected = running.run(lambda _: None)["projection"].query("scenario == 'hot'")
    np.testing.assert_allclose(projected["mean"], np.mean(expected, axis=0), atol=1e-5)


def test_warming_moves_spei_and_the_deficit_but_not_spi_and_no_change_moves_nothing():
    summary = summary_of(RECORD, HOT, {"name": "same"})
    hot, baseline = summary.loc["hot"], summary.loc["baseline"]
    assert summary.loc["same"].equals(baseline)
    assert (
        hot.period_severe_share > hot.period_severe_share_gentle_pet > baseline.period_severe_share
    )
    assert hot.period_added_deficit_mm > hot.period_added_deficit_mm_gentle_pet > 50
    assert hot.period_severe_share_spi == baseline.period_severe_share_spi
    assert hot.period_clipped_share > baseline.period_clipped_share


def test_the_datas_own_pet_rises_three_percent_a_degree():
    hot = summary_of(RECORD.drop(columns="temperature").assign(pet=100.0), HOT).loc["hot"]
    assert hot.period_added_deficit_mm == pytest.approx(1200 * (1.03**2.8 - 1), rel=1e-4)


def test_baseline_keeps_the_drought_share_of_a_real_records_last_thirty_years():
    baseline = summary_of(real_file("nclimdiv_arid8_1895_2022.csv", "drought")).loc["baseline"]
    assert baseline.period_severe_share == pytest.approx(
        baseline.resampled_years_severe_share, abs=0.03
    )
    assert baseline.period_severe_share > 2 * baseline.observed_severe_share


def test_records_without_weather_say_why_they_have_no_scenario():
    balance = RECORD[["date"]].assign(balance=RECORD.precipitation - 40)
    assert "a ready water balance" in obstacle("s", panel_of(balance, "drought"))
    assert "SPEI alone" in obstacle("s", panel_of(aridcast.spei(RECORD, 12).table, "drought"))
    assert "--data" in obstacle("s", replace(panel_of(RECORD, "drought"), weather=None))
