"""What release 0.1.0 stored still opens. `stored/format-1` is its output for simulated data."""

import json

import mlflow
import pandas as pd
import pytest
from helpers import ROOT, client_in

import aridcast
from aridcast.data.simulator import simulated_sample

STORED = ROOT / "tests" / "stored" / "format-1"


@pytest.fixture
def client(tmp_path):
    """A store with those runs, and their model as the champion."""
    client, stored = client_in(tmp_path), json.loads((STORED / "runs.json").read_bytes())
    experiment, ids = client.create_experiment("old", (tmp_path / "files").as_uri()), {}

    def relinked(tags):
        return {key: ids.get(value, value) for key, value in tags.items()}

    for run in stored["runs"]:
        new = client.create_run(experiment, tags=relinked(run["tags"])).info
        ids[run["id"]] = new.run_id
        for key, value in run["metrics"].items():
            client.log_metric(new.run_id, key, value)
        if (STORED / run["name"]).exists():
            client.log_artifacts(new.run_id, STORED / run["name"])
        client.set_terminated(new.run_id)
        if run["name"] == "select":
            source = f"{new.artifact_uri}/model"
    client.create_registered_model("old")
    client.create_model_version("old", source, tags=relinked(stored["version_tags"]))
    client.set_registered_model_alias("old", "champion", "1")
    return client


def test_model_projects_its_earlier_numbers_and_says_why_it_cannot_forecast(client):
    expected = pd.read_csv(STORED / "projection.csv")[["mean", "lower", "upper"]]
    projected = aridcast.project("old", set={"jobs": 1}).projection[list(expected)]
    pd.testing.assert_frame_equal(projected, expected, atol=1e-5, check_dtype=False)
    with pytest.raises(aridcast.NoModelError, match="Run its study again"):
        aridcast.forecast("old")


def test_runs_are_ranked_and_registered_as_before(client):
    selected = aridcast.select("old")
    assert (selected.model, selected.version, len(selected.leaderboard)) == ("cnn", 1, 3)
    with pytest.raises(aridcast.NoModelError):
        aridcast.select("old", set={"policy": "default"})

    client.delete_registered_model_alias("old", "champion")
    assert aridcast.select("old").version == 2
    model = mlflow.pyfunc.load_model(client.get_model_version("old", "2").source)
    record = simulated_sample(years=9).query("region != 'Simulated steppe'")
    assert model.predict(record)["mean"].tolist() == pytest.approx([0.1551827, 0.1541792], abs=1e-6)
