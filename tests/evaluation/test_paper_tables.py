import pandas as pd
import pytest

from aridcast.evaluation.paper_tables import error_measures


def test_relative_errors_take_the_observations_sign_and_skip_months_near_zero():
    observed, predicted = pd.Series([-2, -1, 0.01, 1]), pd.Series([-1.8, -1.2, 0.41, 1])
    measures = error_measures(observed, predicted, least=0.1)
    assert measures["relative_months"] == 3
    assert (measures["re"], measures["accuracy"]) == pytest.approx((-10, 90))
    assert (measures["mbe"], measures["mae"]) == pytest.approx((0.1, 0.2))
    assert error_measures(observed, 3 * observed + 1, least=0.1)["pearson_r2"] == pytest.approx(1)
