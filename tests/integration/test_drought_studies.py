from pathlib import Path

import mlflow
import pandas as pd
import pytest
from helpers import client_in, runs_of, weather_record

import aridcast
from aridcast.indices.classes import CLASSES
from aridcast.settings import OPTIMIZERS

pytestmark = pytest.mark.integration

QUICK = {"training.epochs": 3, "cv.epochs": 2}


def test_default_study_forecasts_drought_classes_from_newer_weather():
    record = weather_record(60)
    settings = QUICK | {"architectures": ["cnn"]}
    result = aridcast.run(
        "drought", record[record.date < "2024"], set=settings, name="s", out="out"
    )
    board = result.selected.leaderboard.set_index("model")
    assert board.cv_rmse[result.selected.model] <= board.cv_rmse["arithmetic"]
    assert result.projected.projection.scenario.nunique() == 12
    assert result.forecast.seasons is None

    newer = record[record.date >= "2023"].copy()
    newer.loc[newer.date >= "2024", "precipitation"] *= 0.2
    outlook = aridcast.forecast("s", newer)
    table = outlook.forecast
    assert table[list(CLASSES)].sum(axis=1).tolist() == pytest.approx([1] * 36)
    assert set(outlook.status.status) <= {"severe", "extreme"}
    chance = table.groupby("lead").moderate_or_worse.mean()
    assert chance[1] > 0.7 > 0.3 > chance[12]
    assert outlook.forecast_skill.skill[0] > 0.5 > 0.1 > outlook.forecast_skill.skill[23]
    model = mlflow.pyfunc.load_model("models:/s@champion")
    assert len(model.predict(model.input_example)) == 12
    served = model.predict(newer)
    assert served["mean"].tolist() == pytest.approx(table["mean"].tolist(), abs=1e-4)
    projected = aridcast.project("s", newer, set={"scenarios": []}).projection
    assert projected["mean"][0] == pytest.approx(table["mean"][0], abs=0.3)


def test_paper_study_on_a_ready_series(tmp_path):
    series = aridcast.spei(weather_record(90).query("region == 'Simulated plain'"), 48).table
    result = aridcast.run("drought-paper", series, set=QUICK, name="s", out="out")

    client = client_in(tmp_path)
    networks = [r for r in runs_of(client, "s", "candidate") if "+" in r.data.params["model"]]
    assert sorted(run.data.params["network.optimizer"] for run in networks) == sorted(OPTIMIZERS)
    assert {run.data.tags["mlflow.parentRunId"] for run in networks} == {result.trained.run_id}
    assert {run.data.metrics["best_epoch"] for run in runs_of(client, "s", "fit")} == {3}

    errors = pd.read_csv("out/optimizers.csv").set_index("model")
    assert result.selected.model == errors.drop(["climatology", "persistence"]).cv_rmse.idxmin()
    tested = series.spei_48.diff()[series.date >= "1998"]
    assert errors.test_rmse["persistence"] == pytest.approx((tested**2).mean() ** 0.5, rel=1e-4)
    assert len(pd.read_csv("out/optimizer_statistics.csv")) == 1 + 7
    free_run = pd.read_csv("out/optimizer_free_run.csv")
    assert len(free_run) == 7 * 480
    assert not free_run.skilful[free_run.date > "2030"].any()
    assert len(list(Path("out").glob("optimizer_*.png"))) == 3
    with pytest.raises(aridcast.NoModelError, match="SPEI alone"):
        aridcast.project("s")


def test_tuning_shows_that_adadeltas_poor_rank_belongs_to_its_rate(tmp_path):
    settings = {
        **{"architectures": ["cnn"], "comparison.optimizers": ["adam", "adadelta"]},
        **{"network.base": None, "network.learning_rate": 0.5, "cv.epochs": 15, "cv.folds": 2},
    }
    result = aridcast.compare_optimizers("vegetation", set=settings, name="s", seeds=2, trials=4)
    table = result.optimizers.dropna(subset="optimizer").set_index(["optimizer", "rate"])
    assert table.learning_rate["adam", "default"] == 0.001
    assert table["rank"]["adadelta", "default"] == 2
    assert table.cv_rmse["adadelta", "tuned"] < 0.8 * table.cv_rmse["adadelta", "default"]
    assert (table.cv_rmse_sd > 0).all()
    assert len(runs_of(client_in(tmp_path), "s", "trial")) == 2 * 4
