from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from helpers import fitted_here, plan_of, small_record

from aridcast.selection.ranking import Entry, rank
from aridcast.study_files import load_policy
from aridcast.training.contest import candidate_count, candidates


def test_results_do_not_depend_on_jobs_or_on_the_order_of_architectures():
    def outcome(**settings):
        plan = plan_of(small_record(), ensembles__best=1, ensembles__seeds=2, **settings)
        with candidates(plan, {}) as finished:
            found = {
                c.title: (c.summary, [m.networks for m in c.forecaster.members.values()])
                for c in finished
            }
        assert len(found) == candidate_count(plan) == 9
        return found

    alone = outcome(jobs=1, architectures=["cnn", "cnn_bilstm"])
    np.testing.assert_equal(outcome(jobs=2, architectures=["cnn_bilstm", "cnn"]), alone)


@pytest.mark.parametrize("name", ["vegetation", "vegetation-paper"])
def test_changing_only_the_test_years_changes_only_the_test_scores(name):
    record = small_record()
    variables = ["evi", "precipitation", "temperature"]
    # Gaps where filling could reach across a boundary.
    gaps = pd.to_datetime(["2017-04-01", "2021-12-01", "2022-11-01", "2022-12-01"])
    record.loc[record.date.isin(gaps), variables] = np.nan
    changed = record.copy()
    changed.loc[changed.date >= "2023", variables] *= 1.5

    boards, fitted = [], []
    for plan in (plan_of(record, name), plan_of(changed, name)):
        found = [fitted_here(plan, model) for model in plan.linear_models | plan.networks]
        entries = [Entry(c.recipe.name, "", c.summary) for c in found]
        boards.append(rank(entries, load_policy("default")))
        fitted.append([(asdict(c.forecaster.backtest), c.fits[-1].curves) for c in found])
        for fit in (c.fits[-1].fitted for c in found):
            # What a fit expects after the record is a forecast from the test years' months.
            regions = [asdict(own) | {"expected": None} for own in fit.regions.values()]
            fitted[-1] += [regions, fit.networks]
    np.testing.assert_equal(*fitted)
    pd.testing.assert_frame_equal(*(board.filter(regex="^(?!test_)") for board in boards))
    assert (boards[0].test_rmse != boards[1].test_rmse).all()


def test_filled_months_are_not_scored():
    record = small_record()
    record.loc[record.date == "2023-04-01", "evi"] = np.nan
    predictions = fitted_here(plan_of(record), "climatology").test_predictions()
    assert len(predictions) == 2 * 23
    assert (predictions.date != "2023-04-01").all()


def test_evaluation_id_follows_data_and_folds_but_not_the_model():
    record = small_record()
    usual = plan_of(record).evaluation_id
    assert plan_of(record, network__window=6, network__pooled=False, seed=1).evaluation_id == usual
    assert plan_of(record, split__train_end=2020).evaluation_id != usual
    record.loc[100, "evi"] += 1e-6
    assert plan_of(record).evaluation_id != usual


@pytest.mark.parametrize(("pooled", "networks"), [(True, 1), (False, 2)])
def test_pooled_regions_share_one_network(pooled, networks):
    candidate = fitted_here(plan_of(small_record(), network__pooled=pooled, drivers=[]), "cnn")
    [fitted] = candidate.forecaster.members.values()
    assert (len(candidate.fits), len(fitted.networks)) == (4 * networks, networks)
    assert fitted.networks[0][0].shape == (3, 6, 16)  # the target and five season features


def test_a_fold_of_whole_years_never_learns_from_or_stops_on_its_own_months():
    record, curves = small_record(), []
    for factor in (1, 1.5):
        record.loc[record.date.dt.year == 2022, "evi"] *= factor
        curves.append([fit.curves for fit in fitted_here(plan_of(record), "cnn").fits])
    assert [a == b for a, b in zip(*curves, strict=True)] == [True, True, True, False]


def test_diverging_fit_is_reported_not_raised():
    plan = plan_of(small_record(), network__optimizer="sgd", network__learning_rate=1e30)
    assert "not finite" in fitted_here(plan, "cnn").failure
