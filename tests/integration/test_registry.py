"""Promoting, rolling back and serving, on the embedded store and on a team's server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import requests
from helpers import TINY, launch, mlflow_run, runs_of, small_record
from mlflow import MlflowClient
from servers import Server

import aridcast

pytestmark = pytest.mark.integration

LEARNING = {"cv.epochs": 30, "training.epochs": 30}
POOR = {"network.learning_rate": 1e-6, "network.transform": "zscore"}


def selected(name, record=None, **settings):
    record = small_record() if record is None else record
    aridcast.train("vegetation", record, set=TINY | settings, name=name)
    return aridcast.select(name)


def test_three_promotions_and_two_rollbacks_give_the_first_versions_numbers(store, tmp_path):
    selected("story", seed=1)
    first = aridcast.project("story").projection
    for seed in (2, 3):
        version = selected("story", seed=seed).version
        mlflow_run(
            "promote", tmp_path, name="story", version=version, force="true", reason="[it's] new"
        )
    assert not aridcast.project("story").projection["mean"].equals(first["mean"])

    launch("aridcast", "registry", "rollback", "story", "--reason=too green", cwd=tmp_path)
    mlflow_run("rollback", tmp_path, name="story")
    moves = aridcast.history("story")
    assert moves.to_version.tolist() == [1, 2, 3, 2, 1]
    assert moves.why[3] == "too green"
    assert "too green" in mlflow_run("history", tmp_path, name="story").stdout
    pd.testing.assert_frame_equal(aridcast.project("story").projection, first)
    assert set(first.model_uri) == {"models:/story/1"}
    launch("aridcast", "registry", "rollback", "story", cwd=tmp_path, status=3)
    assert selected("story", seed=3).champion == 1

    def promote(version):
        command = ["promote", "story", version, "--force", f"--reason=at once {version}"]
        return launch("aridcast", "registry", *command, cwd=tmp_path).stdout

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(promote, (2, 3)))
    moves = aridcast.history("story")
    assert sorted(moves.to_version[5:]) == [2, 3]
    assert moves.from_version[1:].tolist() == moves.to_version[:-1].tolist()
    assert aridcast.list_models().set_index("name").champion["story"] == moves.to_version.iloc[-1]


def test_with_more_data_the_champions_recipe_is_fitted_on_the_new_folds():
    record = small_record()
    selected("s", record[record.date < "2024"], **LEARNING)
    result = aridcast.run("vegetation", record, set=TINY | POOR, name="s")
    assert (result.selected.version, result.selected.champion) == (2, 1)
    assert result.forecast.forecast.date.min() == pd.Timestamp("2025-01")
    assert set(result.forecast.forecast.model_uri) == {"models:/s/1"}

    same = selected("s", record, **LEARNING)
    assert same.champion == 3
    [rematch] = runs_of(client := MlflowClient(), "s", "rematch")
    [fitted] = (
        r
        for r in runs_of(client, "s")
        if r.data.tags.get("mlflow.parentRunId") == rematch.info.run_id
    )
    assert fitted.data.metrics["cv_r2"] == pytest.approx(
        same.leaderboard.set_index("model").cv_r2["cnn"]
    )


def test_a_trial_on_one_region_does_not_keep_the_others_from_a_forecast():
    record = small_record()
    selected("s", record, regions=["=1+1"], **LEARNING)
    result = aridcast.run("vegetation", record, set=TINY | POOR, name="s")
    assert result.selected.champion == 2
    assert set(result.forecast.forecast.region) == set(record.region)
    assert "version 1 cannot forecast O'Brien" in aridcast.history("s").why[1]


def test_served_model_answers_as_forecast_does_in_the_users_own_headers(store, tmp_path):
    record = small_record().rename(columns={"evi": "EVI median", "precipitation": "Rain (mm)"})
    selected("served", record, **{"columns.target": "EVI median"})
    recent = record[record.date.between("2022-03", "2024-06")].astype({"date": str})
    expected = aridcast.forecast("served", recent).forecast[["mean", "lower", "upper"]]
    command = ["mlflow", "models", "serve", "-m", "models:/served@champion", "--env-manager=local"]
    with Server([*command, "--host=127.0.0.1"], tmp_path, health="ping") as server:

        def ask(table):
            body = {"dataframe_split": json.loads(table.to_json(orient="split", index=False))}
            return requests.post(f"{server.url}/invocations", json=body, timeout=120)

        as_csv = {
            "data": recent.to_csv(index=False).encode(),
            "headers": {"Content-Type": "text/csv"},
        }
        plain = recent.rename(columns={"EVI median": "evi", "Rain (mm)": "precipitation"})
        for answer in (
            ask(recent),
            ask(plain),
            requests.post(f"{server.url}/invocations", **as_csv),
        ):
            assert answer.ok, answer.text
            served = pd.DataFrame(answer.json()["predictions"])
            pd.testing.assert_frame_equal(served[list(expected)], expected, atol=1e-6)
        unknown, short = ask(recent.replace("=1+1", "Erbil")), ask(recent[recent.date > "2024"])
    assert (unknown.status_code, short.status_code) == (400, 400)
    assert "not trained on 'Erbil'" in unknown.json()["message"]
    assert "needs the last 12" in short.json()["message"]
