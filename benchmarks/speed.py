"""The speed table. Each row times aridcast and its rival one after the other, on the same cores."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil

from aridcast.data.simulator import simulated_sample

HERE = Path(__file__).parent
ARIDCAST = [sys.executable, HERE / "tracked.py"]


def measure(command, folder, copies=1):
    """Wall seconds, and the peak resident memory in GB of all the command's processes together."""
    started, peak = time.perf_counter(), 0
    processes = [
        psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) for _ in range(copies)
    ]
    while running := [process for process in processes if process.poll() is None]:
        try:
            members = [
                m for process in running for m in (process, *process.children(recursive=True))
            ]
            peak = max(peak, sum(member.memory_info().rss for member in members))
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.2)
    if any(process.returncode for process in processes):
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, peak / 1e9


def result_in(folder, name):
    return json.loads(Path(folder, f"{name}.json").read_text())


def row(work, ours, theirs, mark, note=""):
    verdict = "met" if theirs / ours >= mark else "MISSED"
    print(
        f"{work}: {ours:.2f} s against {theirs:.2f} s = {theirs / ours:.2f}× (mark {mark}×, "
        f"{verdict}) {note}"
    )


def tracking(folder, seconds):
    spent = result_in(folder, "tracking")
    print(
        f"  in MLflow's calls: {spent['wall'] / seconds:.1%} of the wall time (mark 10%); "
        f"{spent['cpu']:.1f} s of CPU"
    )


def paper(options, folder):
    seconds, memory = measure(
        [*ARIDCAST, "run", "vegetation-paper", "--data", options.data], folder
    )
    board = pd.read_csv(Path(folder, "out", "leaderboard.csv"), index_col="model")
    # Both project the same architecture, since their rollouts differ in cost.
    plain_options = ["--project", board.selected.idxmax()] + ["--sample"] * options.sample
    measure(
        [sys.executable, HERE / "plain_paper.py", options.data, "plain.json", *plain_options],
        folder,
    )
    plain = result_in(folder, "plain")
    scores = pd.DataFrame(plain["scores"]).T.add_prefix("plain_")
    print(
        board[["cv_r2", "test_r2", "test_rmse", "stable", "selected"]]
        .join(scores)
        .round(4)
        .to_string()
    )
    note = (
        f"{memory:.1f} GB; the plain rollout is {plain['projection_seconds']:.0f} s"
        + ", extrapolated" * options.sample
    )
    row("vegetation-paper", seconds, plain["seconds"], 15, note)
    tracking(folder, seconds)


def darts(options, folder):
    ours, theirs = [sys.executable, HERE / "lstm_ours.py"], [options.peers, HERE / "lstm_darts.py"]
    # darts is fastest with a process on each core.
    row(
        "48 fits",
        measure([*ours, "fits"], folder)[0],
        measure([*theirs, "fits"], folder, copies=2)[0],
        2,
    )
    times = []
    for command in (ours, theirs):
        measure([*command, "ensemble"], folder)
        times.append(result_in(folder, "ensemble"))
    row("One ensemble, once compiled", *times, 1)


def optimizers(options, folder):
    record = simulated_sample(118).query("region == 'Simulated plain'").drop(columns="evi")
    record.assign(latitude=35).to_csv(Path(folder, "simulated.csv"), index=False)
    seconds, _ = measure([*ARIDCAST, "train", "drought-paper", "--data=simulated.csv"], folder)
    measure(
        [
            sys.executable,
            HERE / "plain_optimizers.py",
            "simulated.csv",
            *["--sample"] * options.sample,
        ],
        folder,
    )
    row("Seven optimizers", seconds, result_in(folder, "plain"), 3, "extrapolated" * options.sample)
    tracking(folder, seconds)


def simulated_study(folder, name, regions, years, *settings):
    samples = (simulated_sample(years, seed) for seed in range(-(-regions // 3)))
    record = pd.concat(own.assign(region=own.region + f" {n}") for n, own in enumerate(samples))
    record[: 12 * years * regions].to_csv(Path(folder, f"{name}.csv"), index=False)
    options = [f"--data={name}.csv", f"--out={name}", *(f"--set={setting}" for setting in settings)]
    return measure([*ARIDCAST, "run", "vegetation", *options], folder)


def scaling(_, folder):
    # The paper's policy always has a model to project, so that every case does the same work.
    small = [
        "architectures=[gru, cnn]",
        "ensembles.best=0",
        "policy=vegetation-paper",
        "scenarios=paper",
    ]
    base, memory = simulated_study(folder, "base", 3, 12, *small)
    print(f"3 regions, 12 years, 200 chains: {base:.0f} s, {memory:.1f} GB")
    for name, size in {
        "regions": (30, 12),
        "years": (3, 120),
        "chains": (3, 12, "projection.chains=2000"),
    }.items():
        seconds, memory = simulated_study(folder, name, *size, *small)
        print(f"Ten times the {name}: {seconds / base:.1f}× the time (mark 12×), {memory:.1f} GB")


def large(_, folder):
    seconds, memory = simulated_study(folder, "large", 50, 23)
    board = pd.read_csv(Path(folder, "large", "leaderboard.csv")).query("selected")
    print(
        f"50 regions, 23 years: {seconds:.0f} s, {memory:.1f} GB (marks 600 s, 4 GB); CV skill "
        f"{board.cv_skill.item():.3f}"
    )
    tracking(folder, seconds)


def main():
    rows = {work.__name__: work for work in (paper, darts, optimizers, scaling, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve(), help="the EVI paper's file")
    parser.add_argument("peers", type=os.path.abspath, help="a Python that has darts")
    parser.add_argument("--only", nargs="+", choices=rows, default=list(rows))
    parser.add_argument("--sample", action="store_true", help="extrapolate the plain scripts")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
            rows[name](options, folder)


if __name__ == "__main__":
    main()
