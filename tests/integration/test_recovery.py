"""Studies and promotions that are killed, and servers that fail."""

import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mlflow
import pandas as pd
import pytest
import sqlalchemy
from helpers import TINY, as_options, client_in, environment, launch, runs_of
from mlflow import MlflowClient
from servers import PASSWORD, free_port, kill_all

import aridcast

pytestmark = pytest.mark.integration

SETTINGS = TINY | {"ensembles.best": 1, "ensembles.seeds": 2, "refit": True, "horizon": None}
STUDY = ["run", "vegetation", "--name=s", *as_options(SETTINGS)]
# The command line, killed with its workers at the start or end of its Nth write to the store.
DYING = """
import atexit, itertools, os, signal, sys
from sqlalchemy import Engine, event
from sqlalchemy.orm import Session
from aridcast.cli import app

os.setsid()
count, last = itertools.count(1), int(sys.argv[1])

def tick(*_):
    if next(count) == last:
        os.killpg(0, signal.SIGKILL)

event.listen(Session, "after_flush", lambda session, _: (tick(), session.info.update(wrote=True)))
event.listen(Session, "after_commit", lambda session: session.info.pop("wrote", False) and tick())
atexit.register(lambda: print(next(count) - 1))
app(sys.argv[2:])
"""


def until(point, command, folder):
    """Gives the number of points passed, if it is not killed: that is, at point 0."""
    done = launch(sys.executable, "-c", DYING, point, *command, cwd=folder, status=-9 * bool(point))
    return point or int(done.stdout.split()[-1])


def outcome(folder):
    tables = (pd.read_csv(folder / "out" / f"{name}.csv") for name in ("leaderboard", "projection"))
    return [table.drop(columns="run_id", errors="ignore").to_csv() for table in tables]


def assert_champion_loads(folder):
    for model in client_in(folder).search_registered_models():
        if "champion" in model.aliases:
            version = client_in(folder).get_model_version("s", model.aliases["champion"])
            assert mlflow.pyfunc.load_model(version.source).get_raw_model().outlook


def test_a_study_killed_at_ten_points_ends_as_an_uninterrupted_one(tmp_path):
    points = until(0, STUDY, tmp_path)

    def killed_and_resumed(point):
        folder = tmp_path / str(point)
        folder.mkdir()
        until(point, STUDY, folder)
        assert_champion_loads(folder)
        printed = launch("aridcast", *STUDY, cwd=folder).stdout
        assert outcome(folder) == outcome(tmp_path)
        assert "RUNNING" not in {run.info.status for run in runs_of(client_in(folder), "s")}
        return printed.count("(reused)")

    # One from each tenth of the study.
    chosen = [int((tenth + random.Random(tenth).random()) * points / 10) + 1 for tenth in range(10)]
    with ThreadPoolExecutor(2) as pool:
        reused = list(pool.map(killed_and_resumed, chosen))
    assert reused == sorted(reused)
    assert set(reused) >= {0, 3}
    assert len(runs_of(client_in(tmp_path / str(chosen[-1])), "s", "fit")) == 2


def test_a_promotion_killed_at_any_point_is_recorded_once(tmp_path):
    for seed in (1, 2):
        aridcast.train("vegetation", set=TINY | {"seed": seed}, name="s")
        aridcast.select("s")
    client = client_in(tmp_path)
    client.set_registered_model_alias("s", "challenger", "2")
    aridcast.promote("s", 2, force=True, reason="so that there is a history")
    # A move by hand gives the promotion one more thing to record.
    client.set_registered_model_alias("s", "champion", "1")
    client.set_registered_model_alias("s", "challenger", "2")
    shutil.copy("mlflow.db", "before.db")
    command = ["registry", "promote", "s", "2", "--force", "--reason=better"]

    def moves():
        return aridcast.history("s").drop(columns="when").to_csv()

    points, expected = until(0, command, tmp_path), moves()
    assert points >= 10
    for point in range(1, points + 1):
        shutil.copy("before.db", "mlflow.db")
        until(point, command, tmp_path)
        assert_champion_loads(tmp_path)
        aridcast.promote("s", 2, force=True, reason="better")
        assert moves() == expected


def test_a_store_that_is_down_is_named_without_its_password(tmp_path):
    for scheme in ("http", "postgresql+psycopg2"):
        uri, started = f"{scheme}://me:{PASSWORD}@127.0.0.1:{free_port()}/db", time.time()
        done = launch("aridcast", *STUDY, cwd=tmp_path, status=1, MLFLOW_TRACKING_URI=uri)
        assert time.time() - started < 30
        assert "does not answer" in done.stderr
        assert PASSWORD not in done.stdout + done.stderr


@pytest.mark.parametrize("failure", ["kill", "suspend"])
def test_a_server_that_fails_during_a_long_fit_is_noticed_and_the_study_resumes(
    team, tmp_path, failure
):
    name, variables = f"--name={failure}", {"MLFLOW_TRACKING_URI": team.uri}
    endless = [
        "--set=architectures=[cnn, tcn]",
        "--set=training.patience=null",
        "--set=training.epochs=300",
    ]
    command = ["aridcast", *STUDY, name, *endless, "--set=ensembles.best=0", "--set=refit=false"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=environment(**variables), **pipes) as process:
        next(line for line in process.stdout if line.startswith("[1/"))
        kill_all(team.process, failure)
        started, printed = time.time(), process.stdout.read()
    waited = time.time() - started
    team.__exit__()
    team.__enter__()
    assert (process.returncode, waited < 30) == (1, True)
    assert "does not answer" in printed

    done = launch(*command, cwd=tmp_path, **variables)
    assert "(reused)" in done.stdout
    statuses = [run.info.status for run in runs_of(MlflowClient(team.uri), failure, "train")]
    assert statuses == ["FINISHED", "KILLED"]

    files = [*Path(team.folder, "artefacts").rglob("*.*"), *Path("out").iterdir()]
    with sqlalchemy.create_engine(team.database).connect() as connection:
        tables = sqlalchemy.inspect(connection).get_table_names()
        rows = [connection.exec_driver_sql(f"select * from {table}").all() for table in tables]
    texts = [printed, done.stdout, done.stderr, *(str([*map(tuple, own)]) for own in rows)]
    assert not [text for text in texts if PASSWORD in text]
    assert not [path for path in files if path.is_file() and PASSWORD.encode() in path.read_bytes()]
