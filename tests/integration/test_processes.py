import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from helpers import client_in, environment, launch, runs_of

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


def test_four_processes_on_one_new_store_lose_no_run(tmp_path):
    settings = ["architectures=[cnn]", "training.epochs=1", "cv.epochs=1", "jobs=1"]
    settings += ["ensembles.best=0", "cv.folds=2"]
    code = f"import aridcast; aridcast.train('vegetation', name='s', set={settings})"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: launch(sys.executable, "-c", code, cwd=tmp_path), range(4)))
    runs = runs_of(client_in(tmp_path), "s")
    assert [run.info.status for run in runs] == ["FINISHED"] * 4 * (1 + 6 + 3)


def test_asking_for_an_absent_gpu_is_refused_before_training(tmp_path):
    command = ["aridcast", "run", "vegetation", "--set=device=gpu"]
    done = launch(*command, cwd=tmp_path, status=2, CUDA_VISIBLE_DEVICES="-1")
    assert "finds no GPU" in done.stderr
    assert list(tmp_path.iterdir()) == []
