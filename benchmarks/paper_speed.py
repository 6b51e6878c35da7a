"""Times the whole `vegetation-paper` study, then the plain script of the same method."""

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

PLAIN_SCRIPT = Path(__file__).with_name("plain_paper.py")


def measure(command, folder):
    """Wall seconds, and the peak resident memory of all the command's processes together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            members = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in members))
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.25)
    if process.returncode:
        sys.exit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - started, peak


def tracked_epochs():
    import mlflow

    return int(mlflow.search_runs(search_all_experiments=True)["metrics.epochs"].sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--sample", action="store_true", help="extrapolate the plain script")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
        os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
        study = ["run", "vegetation-paper", "--data", options.data]
        seconds, memory = measure([sys.executable, "-m", "aridcast", *study], folder)
        leaderboard = pd.read_csv(Path(folder, "out", "leaderboard.csv"), index_col="model")

        # Both project the same architecture, since their rollouts differ in cost.
        plain_options = ["--project", leaderboard.selected.idxmax()] + ["--sample"] * options.sample
        measure([sys.executable, PLAIN_SCRIPT, options.data, "plain.json", *plain_options], folder)
        plain = json.loads(Path(folder, "plain.json").read_text())
        epochs = tracked_epochs()

    plain_scores = pd.DataFrame(plain["scores"]).T.add_prefix("plain_")
    columns = ["cv_r2", "test_r2", "test_rmse", "stable", "selected"]
    print(leaderboard[columns].join(plain_scores).round(4).to_string())
    print(f"\naridcast      {seconds:6.0f} s  {epochs} epochs, peak memory {memory / 1e9:.2f} GB")
    print(
        f"plain script  {plain['seconds']:6.0f} s  {plain['epochs']} epochs, "
        f"{plain['training_seconds']:.0f} s training, {plain['projection_seconds']:.0f} s rollout"
        + (" (extrapolated from a sample)" if options.sample else "")
    )
    print(f"ratio         {plain['seconds'] / seconds:6.1f}×")


if __name__ == "__main__":
    main()
