"""A real Dask scheduler and two workers on loopback."""

import subprocess
import time
from contextlib import ExitStack

import distributed
import pandas as pd
import pytest
from helpers import QUICK, as_options, environment, launch
from servers import free_port, kill_all

pytestmark = pytest.mark.integration

SETTINGS = QUICK | {
    "ensembles.best": 1,
    "ensembles.seeds": 2,
    "scenarios": "paper",
    "horizon": None,
}
STUDY = ["aridcast", "run", "vegetation", *as_options(SETTINGS)]


@pytest.fixture
def cluster(tmp_path_factory):
    """Its workers are in a folder of their own, and cannot import MLflow."""
    folder, port = tmp_path_factory.mktemp("elsewhere"), free_port()
    (folder / "mlflow.py").write_text("raise ImportError('a worker must not need MLflow')")
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"],
    )
    worker = ["worker", address, "--nthreads=1", "--memory-limit=0", *local]
    with ExitStack() as stack:
        started = []
        for arguments in (["scheduler", f"--port={port}", *local], worker, worker):
            started.append(
                subprocess.Popen(
                    ["dask", *arguments], cwd=folder, env=environment(PYTHONPATH=str(folder))
                )
            )
            stack.enter_context(started[-1])
            stack.callback(kill_all, started[-1])
        client = stack.enter_context(distributed.Client(address, timeout=60))
        client.wait_for_workers(2, timeout=60)
        yield address, client, started[1:]


def results(folder):
    tables = (pd.read_csv(folder / f"{name}.csv") for name in ("leaderboard", "projection"))
    return [
        table.drop(columns=["run_id", "model_uri"], errors="ignore").to_csv() for table in tables
    ]


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(cluster, tmp_path):
    address, client, workers = cluster
    launch(*STUDY, "--name=local", "--out=local", cwd=tmp_path)
    command = [*STUDY, f"--set=scheduler={address}"]
    launch(*command, "--name=whole", "--out=whole", cwd=tmp_path)
    assert results(tmp_path / "whole") == results(tmp_path / "local")
    done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert min(done.values()) > 2

    with subprocess.Popen([*command, "--name=killed", "--out=killed"], env=environment()) as study:
        while study.poll() is None and not all(client.processing().values()):
            time.sleep(0.02)
        kill_all(workers[0])
    assert study.returncode == 0
    assert len(client.nthreads()) == 1
    assert results(tmp_path / "killed") == results(tmp_path / "local")


def test_a_scheduler_that_is_absent_is_named(tmp_path):
    done = launch(*STUDY, f"--set=scheduler=tcp://127.0.0.1:{free_port()}", cwd=tmp_path, status=1)
    assert "No Dask scheduler answers" in done.stderr
