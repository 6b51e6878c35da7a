import numpy as np
import pandas as pd
import pytest

from aridcast.evaluation.metrics import warning_rates
from aridcast.training.scoring import score_table


def months(region, observed, errors, usual):
    values = {"observed": observed, "predicted": np.add(observed, errors), "climatology": usual}
    return pd.DataFrame({"period": "cv", "region": region, "fold": "cv1"} | values)


def test_scores_of_a_worked_example_among_groups_of_other_lengths():
    observed = np.array([0.1, 0.2, 0.3, 0.4])
    groups = [
        months("z", observed[:3], 0.1, 0.0),
        months("worked", observed, [0.06, -0.08, 0, 0], observed + 0.2),
        months("a", observed, 0.3, 0.0),
    ]
    scores = score_table(pd.concat(groups).sort_index(kind="stable")).set_index("region")
    assert scores.rmse.to_dict() == pytest.approx({"z": 0.1, "worked": 0.05, "a": 0.3})
    assert list(scores.index) == ["z", "worked", "a"]
    expected = {"rmse": 0.05, "mae": 0.035, "r2": 0.8, "nse": 0.8, "accuracy": 0.5, "skill": 0.75}
    assert scores.loc["worked", "rmse":].to_dict() == pytest.approx(
        expected | {"climatology_rmse": 0.2}
    )


@pytest.mark.parametrize("count", [1, 4])
def test_constant_observations_have_no_r2_or_skill(count):
    scores = score_table(months("flat", [0.2] * count, 0, 0.2))
    assert scores[["r2", "skill"]].isna().all(axis=None)


def test_warning_rates_are_shares_of_events_and_of_other_months():
    happened, warned = np.array([[1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0]], bool)
    assert warning_rates(happened, warned) == {"hit_rate": 2 / 3, "false_alarm_rate": 1 / 4}
    assert np.isnan(warning_rates(happened[3:], warned[3:])["hit_rate"])
