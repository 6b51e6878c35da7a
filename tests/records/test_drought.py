import numpy as np
import pandas as pd
import pytest
from helpers import fitted_here, panel_of, study, weather_record

import aridcast
from aridcast.evaluation.bootstrap import skilful_leads
from aridcast.records.recent import load_recent
from aridcast.selection.ranking import Entry, rank
from aridcast.study_files import load_policy
from aridcast.training.plan import Plan

RECORD = weather_record(60)
SERIES = aridcast.spei(RECORD, [6, 12]).table
QUICK = {"architectures": ["cnn"], "training.epochs": 2, "cv.epochs": 2}


def plan_of(record, **settings):
    return Plan.of(study("drought", **QUICK | settings), panel_of(record, "drought", **settings))


def test_spei_is_calibrated_before_the_first_fold_and_equals_the_commands():
    plan = plan_of(RECORD)
    first, last = plan.panel.index_fit["calibration"]
    assert (first, last + 1) == (1965, plan.folds[0].scored["cv"].start // 12)
    expected = aridcast.spei(RECORD, 12, calibration=(first, last)).table.spei_12
    targets = np.concatenate([series.values[:, 0] for series in plan.panel.series.values()])
    np.testing.assert_allclose(targets, expected)


def test_ready_series_is_found_by_its_scale_and_gets_no_arithmetic():
    plan = plan_of(SERIES, drought__scale=6)
    assert (plan.panel.variables, plan.panel.label) == (("spei_6",), "observed SPEI-6")
    assert "arithmetic" not in plan.linear_models
    assert plan.networks["cnn"].base == "autoregression"
    both = RECORD.assign(spei=SERIES.spei_12)
    assert not panel_of(both, "drought").index_fit
    assert panel_of(both, "drought", drought__input="weather").index_fit


def test_named_or_only_series_brings_its_own_scale():
    named, only = plan_of(SERIES, columns__target="spei_6"), plan_of(SERIES.drop(columns="spei_12"))
    assert named.study.drought.scale == only.study.drought.scale == 6
    assert named.evaluation_id == only.evaluation_id


@pytest.mark.parametrize(
    ("record", "settings", "message"),
    [
        (SERIES, {"drought.scale": 48}, "one of: spei_6, spei_12"),
        (RECORD.drop(columns="latitude"), {}, "drought.latitude"),
        (RECORD[RECORD.date > "2012"], {}, "minimum is 10 years"),
        (RECORD, {"cv.permutations": 1}, "no cv.permutations"),
    ],
)
def test_bad_input_names_the_cause(record, settings, message):
    with pytest.raises(aridcast.InputError, match=message):
        plan_of(record, **settings)


def test_arithmetic_is_the_known_months_plus_the_trailing_means():
    plan = plan_of(RECORD)
    leads = fitted_here(plan, "arithmetic").fits[-1].predictions.leads
    one = RECORD[RECORD.region == "Simulated foothills"].copy()
    balance = next(iter(plan.panel.series.values())).values[:, 1].copy()
    origin = plan.folds[-1].scored["test"][20] - plan.panel.span.start
    for month in range(origin, origin + 3):
        balance[month] = balance[month - 360 : month : 12].mean()
    calibration = plan.panel.index_fit["calibration"]
    expected = aridcast.spei(one.assign(balance=balance), 12, calibration=calibration).table.spei_12
    assert leads[20, :3] == pytest.approx(expected[origin : origin + 3].to_numpy(), abs=1e-4)


def test_weather_beats_the_autoregression_which_beats_persistence_and_intervals_hold():
    plan = plan_of(RECORD)
    summaries = {model: fitted_here(plan, model).summary for model in plan.linear_models}
    board = rank([Entry(m, m, s) for m, s in summaries.items()], load_policy("default"))
    assert board.model.tolist() == ["arithmetic", "autoregression", "persistence", "climatology"]
    assert board.cv_coverage[:3].between(0.85, 0.95).all()


def test_changing_only_the_test_years_changes_no_cv_score():
    changed = RECORD.copy()
    changed.loc[changed.date >= "2013", ["precipitation", "temperature"]] *= 1.2
    first, second = (pd.Series(fitted_here(plan_of(r), "cnn").summary) for r in (RECORD, changed))
    pd.testing.assert_series_equal(first.filter(like="cv_"), second.filter(like="cv_"))
    assert first.test_rmse != second.test_rmse


def test_model_of_spei_itself_learns_the_same_from_weather_as_from_the_series():
    settings = {"network.base": None, "drought.calibration": [1965, 2000]}
    series = aridcast.spei(RECORD, 12, calibration=(1965, 2000)).table
    scores = [fitted_here(plan_of(data, **settings), "cnn").cv_rmse for data in (RECORD, series)]
    assert scores[0] == pytest.approx(scores[1])


def test_no_skill_is_claimed_at_leads_that_the_held_out_years_are_too_few_for():
    plan = Plan.of(study("drought-paper"), panel_of(None, "drought-paper"))
    by_lead = fitted_here(plan, "persistence").by_lead.query("period == 'cv'")
    assert 1 <= skilful_leads(by_lead) <= 36


def test_gap_near_the_end_ends_the_record_before_it_and_says_so(caplog):
    panel = panel_of(RECORD[RECORD.date != "2024-08-01"], "drought")
    assert panel.span.stop == 12 * 2024 + 7
    assert "ends in 2024-07, since a later month's weather is missing" in caplog.text


def test_a_year_of_newer_weather_continues_the_models_own_spei():
    settings = {"drought.scale": 24, "drought.calibration": [1965, 2000]}
    trained_on = panel_of(RECORD[RECORD.date < "2024"], "drought", **settings)
    newer = RECORD[RECORD.date >= "2024"].drop(columns="latitude")
    recent = load_recent(newer, study("drought", **settings), trained_on, window=12)
    assert recent.digest() == panel_of(RECORD, "drought", **settings).digest()
    with pytest.raises(aridcast.InputError, match="trained on weather"):
        load_recent(SERIES, study("drought", **settings), trained_on, window=12)
