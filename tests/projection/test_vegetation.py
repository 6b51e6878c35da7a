"""Whole projections in this process, with one briefly trained network."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import fitted_here, plan_of, study

from aridcast.data.simulator import draw_weather, respond, simulated_sample
from aridcast.projection import rollouts
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.tables import projection_tables
from aridcast.projection.vegetation import vegetation_ensembles

YEARS = 25
RECORD = simulated_sample(YEARS)
NEXT_YEAR = {"by": 2026}


def trained(record, **settings):
    plan = plan_of(record, **{"cv.folds": 2, "cv.permutations": 0} | settings)
    return plan.panel, fitted_here(plan, "cnn").forecaster


def project(panel, forecaster, *scenarios, chains=60):
    settings = study(scenarios=scenarios, projection__end=2037, projection__chains=chains)
    plan = ProjectionPlan.of(settings, panel)
    with ThreadPoolExecutor(1) as here:
        regions = vegetation_ensembles(
            plan, plan.observed, forecaster, rollouts.Rollouts(here, 1, "cpu")
        )
        return projection_tables(plan, [ensemble for own in regions for ensemble in own], {})


@pytest.fixture(scope="module")
def model():
    return trained(RECORD)


@pytest.fixture(scope="module")
def tables(model):
    dry = {"name": "dry", "rain_percent": -15} | NEXT_YEAR
    return project(*model, dry, dry | {"name": "hot", "warming": 3})


def test_rain_effect_is_near_the_simulators_truth(tables):
    rain, heat = draw_weather(400, seed=1)
    truth = 100 * (respond(0.85 * rain, heat, 1).mean() / respond(rain, heat, 1).mean() - 1)
    effect = tables["effects"].query("scenario == 'dry'")
    assert effect.delta_percent.mean() == pytest.approx(truth, rel=0.3)
    assert effect.delta_percent_lower.mean() < truth < effect.delta_percent_upper.mean()


def test_warming_beyond_the_record_stays_out_of_the_headline_and_is_shown_apart(tables):
    by_scenario = dict(list(tables["projection"].groupby("scenario")))
    assert by_scenario["hot"]["mean"].tolist() == by_scenario["dry"]["mean"].tolist()
    assert set(by_scenario["hot"].headline) == {"excludes warming"}
    assert (by_scenario["hot"].beyond_range_sd > 1).all()
    warming = tables["effects"].query("effect == 'warming'")
    assert warming.verdict.str.contains("outside the observed range").all()
    assert (warming.delta_percent_upper - warming.delta_percent_lower > 5).all()


def test_a_drought_is_one_baseline_year_in_ten_and_drying_raises_its_chance(tables):
    risk = tables["drought_risk"].groupby(["scenario", "region"]).probability.mean()
    assert risk["baseline"].tolist() == pytest.approx([0.1] * 3, abs=0.002)
    assert (risk["dry"] > 0.12).all()
    decade = tables["decades"].query("scenario == 'baseline' and decade == 2030")
    assert decade.any_drought.between(0.2, 0.6).all()
    summary = tables["projection_summary"].set_index("scenario")
    assert sorted(summary["rank"]["dry"]) == [1, 2, 3]
    assert summary.filter(like="share_").sum(axis=1).tolist() == pytest.approx([1] * 9)


def test_chunking_changes_nothing(model, monkeypatch):
    scenario = {"name": "s", "rain_percent": -15}
    whole = project(*model, scenario, chains=12)
    monkeypatch.setitem(rollouts.CHUNK_CELLS, "cpu", 2500)
    for name, table in project(*model, scenario, chains=12).items():
        pd.testing.assert_frame_equal(table, whole[name], atol=1e-3)


def warming_verdicts(record):
    effects = project(*trained(record), {"name": "s", "warming": 0.4} | NEXT_YEAR)["effects"]
    assert (effects.beyond_range_sd == 0).all()
    return effects


def test_a_plain_effect_of_warming_enters_the_headline():
    anomaly = RECORD.temperature - RECORD.groupby(
        ["region", RECORD.date.dt.month]
    ).temperature.transform("mean")
    effects = warming_verdicts(RECORD.assign(evi=RECORD.evi * np.exp(-0.2 * anomaly)))
    assert set(zip(effects.verdict, effects.headline, strict=True)) == {
        ("determined", "whole change")
    }
    assert (effects.delta_percent < -4).all()


def test_greening_beside_warming_is_not_taken_for_its_effect():
    progress = np.tile(np.linspace(0, 1, 12 * YEARS), 3)
    unfelt = draw_weather(YEARS, seed=1)[1].ravel() + 2 * progress
    effects = warming_verdicts(
        RECORD.assign(evi=RECORD.evi * (1 + 0.3 * progress), temperature=unfelt)
    )
    assert set(effects.verdict) == {"not determined: its sign is not stable"}


def test_errors_that_persist_widen_the_spread_of_annual_means(model):
    panel, forecaster = model
    spreads = [
        project(
            panel, replace(forecaster, backtest=replace(forecaster.backtest, error_persistence=p))
        )["projection_summary"].annual_sd
        for p in (0.0, 0.5)
    ]
    assert (spreads[1] > 1.2 * spreads[0]).all()
