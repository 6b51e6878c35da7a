"""What held-out years say, on simulated records whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from helpers import fitted_here, plan_of, real_file, shuffled, small_record

from aridcast.data.simulator import simulated_sample
from aridcast.models.chains import Start
from aridcast.models.prediction import predict
from aridcast.selection.ranking import Entry, hindcast_fault, rank
from aridcast.study_files import load_policy
from aridcast.training.fit import run_fit

POLICY = load_policy("default")
WEATHER = ["precipitation", "temperature"]


def champion(record):
    plan = plan_of(record, cv__permutations=0)
    models = ("climatology", "damped_persistence", "ridge", "gaussian_process")
    board = rank([Entry(m, m, fitted_here(plan, m).summary) for m in models], POLICY)
    return board.model[board.selected].item()


def follows_weather(record):
    summary = fitted_here(plan_of(record, cv__permutations=0), "gaussian_process").summary
    return not hindcast_fault(summary, POLICY)


def test_shuffled_anomalies_show_no_skill():
    record = simulated_sample()
    assert champion(record) != "climatology"
    assert {champion(shuffled(record, ["evi"], seed)) for seed in range(5)} == {"climatology"}


def test_shuffled_weather_fails_the_hindcast():
    record = simulated_sample()
    assert follows_weather(record)
    assert not any(follows_weather(shuffled(record, WEATHER, seed)) for seed in range(6))


def test_backtest_at_each_lead_is_what_a_forecast_made_then_would_have_given():
    plan = plan_of(small_record())
    candidate = fitted_here(plan, "gaussian_process")
    final = run_fit(plan.fits(plan.linear_models["gaussian_process"])[-1])
    region, series = next(iter(plan.panel.series.items()))
    origin = plan.folds[-1].scored["test"][5]
    start = Start.in_usual_weather(region, series.before(origin), np.array([origin]), steps=12)
    [path] = predict(candidate.forecaster, [start])
    assert final.predictions.leads[5] == pytest.approx(path[0], abs=1e-6)


def test_a_folds_intervals_are_calibrated_on_the_other_folds():
    record, spreads = small_record(), []
    for factor in (1, 2):
        record.loc[record.date == "2022-12-01", "evi"] *= factor
        plan = plan_of(record)
        spread = fitted_here(plan, "ridge")._backtester.spread[:, 0]
        spreads.append(pd.Series(spread).groupby(plan.targets.rows.fold).mean())
    assert (spreads[1] > spreads[0]).tolist() == [True, True, False, True]


def test_permutation_finds_the_driver_and_lag_that_matter():
    record = simulated_sample()
    record["soil"], record["decoy"] = np.random.default_rng(0).standard_normal((2, len(record)))
    record["evi"] += 0.06 * record.soil.shift(fill_value=0)
    forecaster = fitted_here(plan_of(record, drivers=["soil", "decoy"]), "ridge").forecaster
    rise = pd.DataFrame(forecaster.backtest.importance).set_index(["variable", "lags"]).squeeze()
    assert rise["soil"].drop("all").idxmax() == "1"
    assert rise["soil", "all"] > 50 > 5 > rise["decoy"].abs().max()


def test_intervals_hold_at_every_lead_over_the_four_real_records():
    names = ("kurdistan", "arizona_portal", "iran_caspian_stations", "europe_beech_sites")
    plans = (plan_of(real_file(f"{name}.csv"), cv__permutations=0) for name in names)
    leads = pd.concat(fitted_here(plan, "ridge").by_lead for plan in plans).query("period == 'cv'")
    assert leads.groupby("lead").coverage.mean().between(0.85, 0.95).all()
