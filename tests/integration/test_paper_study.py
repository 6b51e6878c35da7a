from collections import Counter

import pandas as pd
import pytest
from helpers import PAPER_FILE, client_in, launch, real_file, runs_of

pytestmark = pytest.mark.integration


def test_whole_study_on_the_papers_data(tmp_path):
    data = real_file(PAPER_FILE)
    done = launch(
        "aridcast", "run", "vegetation-paper", "--data", data, "--out", "out", cwd=tmp_path
    )
    assert done.stderr == ""

    runs = runs_of(client_in(tmp_path), f"vegetation-paper-{data.stem}")
    kinds = Counter(run.data.tags["aridcast.kind"] for run in runs)
    assert (kinds["fit"], kinds["cv_fold"], kinds["ensemble"]) == (48, 144, 12)

    board = pd.read_csv("out/leaderboard.csv").set_index("model")
    networks = board.drop(["climatology", "damped_persistence"])
    assert len(networks) == 12
    assert list(board.index[board.selected]) == [networks[networks.stable].cv_r2.idxmax()]
    assert len(pd.read_csv("out/test_predictions.csv")) == 14 * 4 * 24
    assert len(pd.read_csv("out/drought_risk.csv")) == 12 * 26

    projection = pd.read_csv("out/projection.csv")
    assert len(projection) == 12 * 312
    baseline = projection[projection.scenario == "baseline"].groupby("region")["mean"].mean()
    observed = pd.read_csv("out/projection_summary.csv").groupby("region").observed_mean.first()
    assert baseline.tolist() == pytest.approx(observed.tolist(), rel=0.2)
