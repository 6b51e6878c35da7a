import numpy as np
import pandas as pd
import pytest

from aridcast.models.forecaster import Backtest
from aridcast.reporting.findings import projection_finding, selection_findings
from aridcast.selection.ranking import Entry, rank
from aridcast.study_files import load_policy

SCORES = {"cv_folds_won": 1, "cv_regions_won": 1, "cv_confidence": 0.99, "hindcast_skill": -0.1}


def findings(**sizes):
    """From simulated errors of those sizes in the regions North and South."""
    random, predictions, entries = np.random.default_rng(0), {}, []
    for model, size in (sizes | {"climatology": (1, 1)}).items():
        errors = random.standard_normal((2, 60))
        errors *= np.array(size)[:, None] / np.sqrt((errors**2).mean(axis=1, keepdims=True))
        predictions[model] = pd.DataFrame(
            {"date": np.tile(range(60), 2), "region": np.repeat(["North", "South"], 60)}
        ).assign(fold="cv1", observed=0.0, predicted=errors.ravel())
        scores = {"cv_rmse": np.mean(size), "cv_skill": 1 - np.mean(size), "test_rmse": size[0]}
        entries.append(Entry(model, model, SCORES | scores))
    policy = load_policy("default")
    board = rank(entries, policy)
    found = selection_findings(board, predictions, Backtest({}))
    return " ".join([*found, projection_finding(board, policy)])


@pytest.mark.parametrize(
    ("ridge", "sentence"),
    [
        (0.51, "It does not beat the best baseline, ridge, by more than noise"),
        (0.9, "It beats the best baseline, ridge, by more than noise"),
    ],
)
def test_lead_over_the_best_baseline_is_weighed_against_noise(ridge, sentence):
    assert sentence in findings(gru=(0.5, 0.5), ridge=(ridge, ridge))


def test_losses_and_a_failed_hindcast_are_named():
    text = findings(gru=(1.1, 0.2))
    assert "does not beat climatology in North." in text
    assert "on the test years (1.1000) does not beat climatology" in text
    assert "For the best, gru, hindcast skill -0.100 is not above 0" in text
