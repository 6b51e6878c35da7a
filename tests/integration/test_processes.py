import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from helpers import TINY, client_in, environment, launch, runs_of
from mlflow import MlflowClient

import aridcast

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_leaves_no_run_running_and_no_worker(tmp_path, stop):
    command = ["aridcast", "train", "vegetation"]
    with psutil.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("[2/"))
        workers = process.children(recursive=True)
        process.send_signal(stop)
        assert process.wait(timeout=30) == 130
    assert workers
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    runs = runs_of(client_in(tmp_path), "vegetation-simulated")
    assert {run.info.status for run in runs} == {"FINISHED", "KILLED"}


def test_four_studies_on_one_new_store_lose_no_run_and_no_move(tmp_path, store):
    def study(seed):
        code = (
            f"import aridcast; aridcast.run('vegetation', name='four', set={TINY | {'seed': seed}})"
        )
        launch(sys.executable, "-c", code, cwd=tmp_path)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(study, range(4)))
    runs = runs_of(MlflowClient(store), "four")
    kinds = Counter(run.data.tags["aridcast.kind"] for run in runs)
    assert [kinds[kind] for kind in ("train", "candidate", "cv_fold", "project")] == [4, 8, 8, 4]
    assert {run.info.status for run in runs} == {"FINISHED"}
    moves = aridcast.history("four")
    assert moves.from_version[1:].tolist() == moves.to_version[:-1].tolist()
    assert set(moves.action) == {"promote"}


def test_asking_for_an_absent_gpu_is_refused_before_training(tmp_path):
    command = ["aridcast", "run", "vegetation", "--set=device=gpu"]
    done = launch(*command, cwd=tmp_path, status=2, CUDA_VISIBLE_DEVICES="-1")
    assert "finds no GPU" in done.stderr
    assert list(tmp_path.iterdir()) == []
