from pathlib import Path

import pandas as pd
import pytest
from helpers import QUICK, client_in, runs_of, small_record

import aridcast

pytestmark = pytest.mark.integration


def test_search_stops_on_time_resumes_and_its_best_enters_selection(tmp_path):
    def tune(**budget):
        return aridcast.tune("vegetation", small_record(), set=QUICK, name="s", out="out", **budget)

    first, second = tune(trials=100, minutes=0.001), tune(trials=6)
    assert len(first.trials) == 4
    pd.testing.assert_frame_equal(second.trials[:4], first.trials)
    assert second.trials.learning_rate.nunique() == 6

    client = client_in(tmp_path)
    parents = [run.data.tags["mlflow.parentRunId"] for run in runs_of(client, "s", "trial")]
    assert sorted(parents) == sorted([first.run_id] * 4 + [second.run_id] * 2)
    logged = {artefact.path for artefact in client.list_artifacts(second.run_id)}
    for figure in ("tuning_history.png", "tuning_importance.png"):
        assert figure in logged
        assert Path("out", figure).read_bytes().startswith(b"\x89PNG")

    board = aridcast.select("s").leaderboard.set_index("model")
    tuned = board.cv_rmse[f"tuned_{second.best['architecture']}"]
    assert tuned == pytest.approx(second.trials.cv_rmse.min())
