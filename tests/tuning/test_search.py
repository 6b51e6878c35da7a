"""The search, with the networks' base standing in for them so that trials take no time."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import plan_of, small_record

from aridcast.training.fit import run_fit
from aridcast.tuning.search import Search, search_id


class DropoutHurts:
    """Fits the ridge baseline, and biases its predictions by the trial's dropout."""

    def __init__(self, plan):
        self.ridge, self.folds = plan.linear_models["ridge"], []

    def start(self, groups):
        for position, fits in enumerate(groups):
            results = [run_fit(replace(fit, member=self.ridge)) for fit in fits]
            for fit, result in zip(fits, results, strict=True):
                self.folds.append(fit.fold.name)
                result.predictions.leads[:] += fit.member.dropout
                if fit.member.optimizer == "sgd":
                    result.predictions, result.failure = None, "diverged"
            yield position, results


@pytest.fixture(scope="module")
def searched():
    plan = plan_of(small_record())
    search, pool = Search(plan, []), DropoutHurts(plan)
    for _ in range(5):
        search.run_round(pool, most=4)
    return plan, search, pool


def test_poor_trials_are_pruned_and_no_trial_meets_the_test_years(searched):
    _, search, pool = searched
    states = [trial.state for trial in search.trials]
    assert set(states) == {"COMPLETE", "PRUNED", "FAIL"}
    assert set(pool.folds) == {"cv1", "cv2", "cv3"}
    assert pool.folds.count("cv3") == states.count("COMPLETE")
    working = [t.settings["dropout"] for t in search.trials if t.state != "FAIL"]
    assert search.best.settings["dropout"] == min(working)
    assert sum(search.importance().values()) == pytest.approx(1)


def test_resumed_search_numbers_on_and_repeats_no_start_up_trial(searched):
    plan, search, _ = searched
    resumed = Search(plan, search.trials[:4])
    assert [trial.number for trial in resumed.run_round(DropoutHurts(plan), most=3)] == [5, 6, 7]
    assert len(np.unique([trial.settings["dropout"] for trial in resumed.trials])) == 7


def test_only_settings_that_change_a_score_start_a_new_search():
    usual = search_id(plan_of(small_record()))
    assert search_id(plan_of(small_record(), jobs=1, horizon=3, cv__permutations=0)) == usual
    assert search_id(plan_of(small_record(), cv__epochs=9)) != usual
    assert search_id(plan_of(small_record(), split__test_start=2024)) != usual
