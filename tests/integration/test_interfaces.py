"""The same study gives the same numbers however it is started and wherever it is tracked."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import (
    QUICK,
    ROOT,
    as_options,
    client_in,
    launch,
    mlflow_run,
    runs_of,
    small_record,
    weather_record,
)
from servers import mlflow_server

import aridcast

pytestmark = pytest.mark.integration

SETTINGS = QUICK | {"scenarios": "paper"}
STUDY = ["vegetation", "--data=my data.csv", "--name=s", *as_options(SETTINGS)]


def results(folder):
    names = ("leaderboard", "test_predictions", "forecast", "projection", "drought_risk")
    tables = (pd.read_csv(folder / "out" / f"{name}.csv") for name in names)
    return [table.drop(columns="run_id", errors="ignore").to_csv() for table in tables]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("in-one-go")
    small_record().to_csv(folder / "my data.csv", index=False)
    launch("aridcast", "run", *STUDY, cwd=folder)
    return results(folder)


@pytest.fixture(autouse=True)
def data(tmp_path):
    small_record().to_csv(tmp_path / "my data.csv", index=False)


@pytest.fixture
def server(tmp_path_factory):
    with mlflow_server(tmp_path_factory.mktemp("server")) as running:
        yield running.url


def test_steps_on_four_machines_that_share_only_a_server(expected, server, tmp_path):
    commands = [["train", *STUDY], *([step, "s"] for step in ("select", "forecast", "project"))]
    for machine, command in enumerate(commands):
        folder = tmp_path / str(machine)
        folder.mkdir()
        if machine == 0:
            shutil.move(tmp_path / "my data.csv", folder)
        launch("aridcast", *command, "--out=../out", cwd=folder, MLFLOW_TRACKING_URI=server)
        assert not list(folder.glob("ml*"))
        shutil.rmtree(folder)
    assert results(tmp_path) == expected


def test_mlflow_run_keeps_relative_paths_and_links_to_the_studys_runs(expected, tmp_path):
    settings = json.dumps([f"{key}={value}" for key, value in SETTINGS.items()])
    mlflow_run("main", tmp_path, data="[my data.csv]", name="s", set=settings)
    assert results(tmp_path) == expected

    client = client_in(tmp_path)
    [launcher] = runs_of(client, "Default")
    for step in ("train", "select", "forecast", "project"):
        [run] = runs_of(client, "s", step)
        assert launcher.data.tags[f"aridcast.{step}_run"] == run.info.run_id


def test_mlflow_run_step_by_step_with_a_relative_store_then_on_jax(expected, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///elsewhere.db")
    mlflow_run("train", tmp_path, data="my data.csv", name="s", set=json.dumps(SETTINGS))
    mlflow_run("select", tmp_path, name="s")
    mlflow_run("forecast", tmp_path, name="s")
    mlflow_run("project", tmp_path, name="s")
    assert results(tmp_path) == expected

    mlflow_run("forecast", tmp_path, name="s", rain_outlook="70,20,10", out="dry")
    assert pd.read_csv("dry/forecast.csv").rain_outlook_effect.min() < 0
    mlflow_run("tune", tmp_path, data="my data.csv", name="s", set=json.dumps(QUICK), trials=1)
    assert len(pd.read_csv("out/trials.csv")) == 1

    launch("aridcast", "project", "s", "--out=jax", cwd=tmp_path, KERAS_BACKEND="jax")
    on_tensorflow, on_jax = (pd.read_csv(f"{out}/projection.csv") for out in ("out", "jax"))
    columns = ["mean", "lower", "upper"]
    pd.testing.assert_frame_equal(on_jax[columns], on_tensorflow[columns], atol=1e-5)


def test_spei_through_mlflow_run_equals_the_function(tmp_path):
    weather_record().drop(columns="latitude").to_csv("weather.csv", index=False)
    mlflow_run("spei", tmp_path, data="weather.csv", scale="[3, 12]", latitude=-30)
    expected = aridcast.spei("weather.csv", 12, latitude=-30).table.spei_12
    pd.testing.assert_series_equal(pd.read_csv("spei.csv").spei_12, expected)


def test_built_wheel_runs_the_sample_and_labels_it_simulated(tmp_path):
    launch(sys.executable, "-m", "pip", "install", "--no-deps", "--target=site", ROOT, cwd=tmp_path)
    command = [sys.executable, "-m", "aridcast", "run", "vegetation", *as_options(QUICK)]
    done = launch(*command, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert "simulated data" in done.stdout
    assert Path("site/aridcast/pipelines/vegetation.yaml").exists()

    tables = [*Path("out").glob("*.csv"), *Path("mlruns").rglob("*.csv")]
    assert len(tables) > 8
    assert all((pd.read_csv(table).data == "simulated").all() for table in tables)
    client, name = client_in(tmp_path), "vegetation-simulated"
    assert {run.data.tags["data"] for run in runs_of(client, name)} == {"simulated"}
    assert "simulated" in client.get_model_version_by_alias(name, "champion").description
