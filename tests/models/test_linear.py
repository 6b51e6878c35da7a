import numpy as np
import pytest
from helpers import PAPER_FILE, fitted_here, plan_of, real_file, small_record
from scipy import optimize, signal

from aridcast.data.panel import Series
from aridcast.data.simulator import simulated_sample
from aridcast.features.transform import Transform
from aridcast.features.windows import windows_before
from aridcast.models.linear import gaussian_process
from aridcast.models.linear.terms import Training, weighted_sums


# The expected scores come from a separate implementation on the same split.
@pytest.mark.parametrize(
    ("model", "rmse", "r2"), [("climatology", 0.0356, 0.823), ("damped_persistence", 0.0268, 0.900)]
)
def test_scores_on_the_papers_test_years(model, rmse, r2):
    summary = fitted_here(plan_of(real_file(PAPER_FILE), "vegetation-paper"), model).summary
    assert (round(summary["test_rmse"], 4), round(summary["test_r2"], 3)) == (rmse, r2)


def test_same_month_last_year_repeats_the_record():
    record = small_record()
    tested = fitted_here(plan_of(record), "same_month_last_year").test_predictions()
    before = record[record.date.dt.year.isin([2022, 2023])]
    assert tested.predicted.tolist() == pytest.approx(before.evi.tolist(), abs=1e-6)


def test_weather_makes_both_regressions_better_than_persistence():
    plan = plan_of(simulated_sample())
    rmse = {model: fitted_here(plan, model).summary["cv_rmse"] for model in plan.linear_models}
    assert max(rmse["ridge"], rmse["gaussian_process"]) < 0.95 * rmse["damped_persistence"]


def training_of(persistence, response):
    """Thirty simulated years: an AR(1) process plus a response to last month's driver."""
    shocks, driver = np.random.default_rng(0).standard_normal((2, 360))
    target = signal.lfilter([1], [1, -persistence], shocks) + response * np.roll(driver, 1)
    series = Series(0, np.column_stack([target, driver]))
    return Training(series, Transform.fit(series, 360, "anomaly", ["evi", "soil"]))


@pytest.mark.parametrize(("persistence", "response"), [(0, 0), (0.8, 0), (0, 2), (0.8, 2)])
def test_gaussian_process_comes_near_the_best_possible_error(persistence, response):
    series, transform = training = training_of(persistence, response)
    months = series.months[60:]
    [weights] = gaussian_process.fit([training])
    scaled = weighted_sums(weights[None], windows_before(series, transform, months, 84), months)
    errors = transform.unscale_target(scaled[:, 0], months) - series.values[60:, 0]
    # The shocks, of size 1, cannot be foreseen.
    assert 0.92 < errors.std() < 1.15


def test_likelihood_has_the_slope_that_it_reports():
    region, variances = gaussian_process._prepare(training_of(0.5, 1)), np.linspace(0.1, 0.6, 6)
    numerical = optimize.approx_fprime(
        variances, lambda v: gaussian_process._surprise(region, v)[0], 1e-6
    )
    assert gaussian_process._surprise(region, variances)[1] == pytest.approx(numerical, rel=1e-3)
