import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, panel_of, small_record, study

from aridcast.selection.ranking import Entry, rank
from aridcast.study_files import load_policy
from aridcast.training.candidate import Candidate
from aridcast.training.fit import run_fits
from aridcast.training.plan import Plan


def plan_of(record, name="vegetation", **settings):
    settings = QUICK | settings
    return Plan.of(study(name, **settings), panel_of(record, name, **settings))


def fitted_here(plan, model):
    fits = plan.fits(model)
    return Candidate(fits[0].recipe, run_fits(fits))


def test_results_do_not_depend_on_jobs_or_on_the_order_of_architectures():
    def outcome(**settings):
        with plan_of(small_record(), **settings).candidates() as candidates:
            return {
                c.recipe.model: (c.scores.to_dict(), [r.weights for r in c.results])
                for c in candidates
            }

    alone = outcome(jobs=1, architectures=["cnn", "cnn_bilstm"])
    assert len(alone) == 4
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
        candidates = [fitted_here(plan, model) for model in plan.models]
        entries = [Entry(c.recipe.model, "", c.summary) for c in candidates]
        boards.append(rank(entries, load_policy(plan.study.policy)))
        fitted.append(
            [
                (result.weights, result.curves, [vars(t) for t in result.transforms.values()])
                for candidate in candidates
                for result in candidate.results
            ]
        )
    np.testing.assert_equal(*fitted)
    pd.testing.assert_frame_equal(*(board.filter(regex="^(?!test_)") for board in boards))
    assert (boards[0].test_rmse != boards[1].test_rmse).all()


def test_filled_months_are_not_scored():
    record = small_record()
    record.loc[record.date == "2023-04-01", "evi"] = np.nan
    predictions = fitted_here(plan_of(record), "climatology").test_predictions(sigmas=2)
    assert len(predictions) == 2 * 23
    assert (predictions.date != "2023-04-01").all()


def test_evaluation_id_follows_data_and_folds_but_not_the_model():
    record = small_record()
    usual = plan_of(record).evaluation_id
    assert plan_of(record, network__window=12, network__pooled=True, seed=1).evaluation_id == usual
    assert plan_of(record, split__train_end=2020).evaluation_id != usual
    record.loc[100, "evi"] += 1e-6
    assert plan_of(record).evaluation_id != usual


def test_pooled_fit_without_drivers_gives_one_network_for_all_regions():
    candidate = fitted_here(plan_of(small_record(), network__pooled=True, drivers=[]), "cnn")
    forecaster = candidate.forecaster()
    assert (len(candidate.results), len(forecaster.networks), len(forecaster.regions)) == (4, 1, 2)
    assert forecaster.networks[0][0].shape == (3, 3, 64)  # the target and the two season features


def test_diverging_fit_is_reported_not_raised():
    plan = plan_of(small_record(), network__optimizer="sgd", network__learning_rate=1e30)
    assert "not finite" in fitted_here(plan, "cnn").failure
