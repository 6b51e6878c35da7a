import pytest
from helpers import PAPER_FILE, panel_of, real_file, study

from aridcast.training.candidate import Candidate
from aridcast.training.fit import run_fits
from aridcast.training.plan import Plan


# The expected scores come from a separate implementation on the same split.
@pytest.mark.parametrize(
    ("model", "rmse", "r2"), [("climatology", 0.0356, 0.823), ("damped_persistence", 0.0268, 0.900)]
)
def test_scores_on_the_papers_test_years(model, rmse, r2):
    panel = panel_of(real_file(PAPER_FILE), "vegetation-paper")
    fits = Plan.of(study("vegetation-paper"), panel).fits(model)
    summary = Candidate(fits[0].recipe, run_fits(fits)).summary
    assert (round(summary["test_rmse"], 4), round(summary["test_r2"], 3)) == (rmse, r2)
