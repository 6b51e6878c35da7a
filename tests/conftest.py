import contextlib
import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

import aridcast

# As in the workers: matrices this small are slower when shared between threads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
for variable in ("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI", "MLFLOW_RUN_ID"):
    os.environ.pop(variable, None)

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """The default store is in the current folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One whole study, which tests read and do not change."""
    from helpers import QUICK, client_in, small_record

    folder = tmp_path_factory.mktemp("finished")
    scenarios = [{"name": "same"}, {"name": "-dry", "rain_percent": -50, "warming": 2, "by": 2030}]
    settings = QUICK | {"scenarios": scenarios, "ensembles.best": 2, "ensembles.seeds": 2}
    with contextlib.chdir(folder):
        result = aridcast.run("vegetation", small_record(), set=settings, name="s", out="out")
    return SimpleNamespace(folder=folder, result=result, client=client_in(folder))


@pytest.fixture
def finished_store(finished, monkeypatch):
    """Points commands at the finished study, and deletes the runs that they add."""
    from helpers import runs_of

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{finished.folder}/mlflow.db")
    before = {run.info.run_id for run in runs_of(finished.client, "s")}
    yield finished
    for run_id in {run.info.run_id for run in runs_of(finished.client, "s")} - before:
        finished.client.delete_run(run_id)
