"""What earlier releases stored still opens. `stored/` holds their output for simulated data."""

import json

import mlflow
import pandas as pd
import pytest
from helpers import ROOT, client_in

import aridcast
from aridcast.data.simulator import simulated_sample

STORED = ROOT / "tests" / "stored"
BAND = ["mean", "lower", "upper"]


def restored(tmp_path, version):
    """A store with that format's runs, and their model as the champion."""
    folder = STORED / f"format-{version}"
    client, stored = client_in(tmp_path), json.loads((folder / "runs.json").read_bytes())
    experiment, ids = client.create_experiment("old", (tmp_path / "files").as_uri()), {}

    def relinked(tags):
        return {key: ids.get(value, value) for key, value in tags.items()}

    for run in stored["runs"]:
        new = client.create_run(experiment, tags=relinked(run["tags"])).info
        ids[run["id"]] = new.run_id
        for key, value in run["metrics"].items():
            client.log_metric(new.run_id, key, value)
        if (folder / run["name"]).exists():
            client.log_artifacts(new.run_id, folder / run["name"])
        client.set_terminated(new.run_id)
        if run["name"] == "select":
            source = f"{new.artifact_uri}/model"
    client.create_registered_model("old")
    client.create_model_version("old", source, tags=relinked(stored["version_tags"]))
    client.set_registered_model_alias("old", "champion", "1")
    return client


def assert_as_stored(table, version, name):
    expected = pd.read_csv(STORED / f"format-{version}" / f"{name}.csv")[BAND]
    pd.testing.assert_frame_equal(table[BAND], expected, atol=1e-5, check_dtype=False)


@pytest.mark.parametrize("version", [1, 2])
def test_model_projects_its_earlier_numbers_in_average_weather(tmp_path, version):
    restored(tmp_path, version)
    settings = {"projection": {"weather": "average", "refits": False}, "intervals": "two_sigma"}
    assert_as_stored(aridcast.project("old", set=settings).projection, version, "projection")
    drier = aridcast.project("old", set={"scenarios": [{"name": "s", "rain_percent": -20}]})
    assert (drier.effects.delta_percent < 0).all()


def test_version_2_forecasts_its_earlier_numbers_and_stays_the_champion(tmp_path):
    restored(tmp_path, 2)
    assert_as_stored(aridcast.forecast("old").forecast, 2, "forecast")
    assert aridcast.select("old").version == 1
    assert "version 1, the champion" in aridcast.report("old").html


def test_version_1_is_ranked_and_registered_as_before_but_cannot_forecast(tmp_path):
    client = restored(tmp_path, 1)
    with pytest.raises(aridcast.NoModelError, match="Run its study again"):
        aridcast.forecast("old")
    selected = aridcast.select("old")
    assert (selected.model, selected.version, len(selected.leaderboard)) == ("cnn", 1, 3)
    with pytest.raises(aridcast.NoModelError):
        aridcast.select("old", set={"policy": "default"})

    client.delete_model_version("old", "1")
    assert aridcast.select("old").champion == 2
    model = mlflow.pyfunc.load_model(client.get_model_version("old", "2").source)
    record = simulated_sample(years=9).query("region != 'Simulated steppe'")
    assert model.predict(record)["mean"].tolist() == pytest.approx([0.1551827, 0.1541792], abs=1e-6)
