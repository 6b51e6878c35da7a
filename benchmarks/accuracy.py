"""Scores the default study and three peers on the same months, one month ahead."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import aridcast
from aridcast.data.months import as_dates
from aridcast.steps.training_run import prepare
from aridcast.training.scoring import mean_scores, prediction_table, score_table

PEERS_SCRIPT = Path(__file__).with_name("peers.py")
PEERS = ("chronos-2", "autoarima", "nhits")
OURS = ["gaussian_process", "ridge", "damped_persistence", "same_month_last_year", "climatology"]
RECORDS = {
    "kurdistan": {"split.train_end": 2021, "split.test_start": 2023},
    "arizona_portal": {"split.train_end": 2005, "split.test_start": 2009},
    "iran_caspian_stations": {},
    "europe_beech_sites": {},
}


def write_peer_inputs(plan, period, folder):
    record = pd.concat(
        pd.DataFrame(series.values, columns=["y", *plan.panel.drivers]).assign(
            unique_id=region, ds=as_dates(series.months)
        )
        for region, series in plan.panel.series.items()
    )
    record.to_csv(folder / "record.csv", index=False)
    bounds = [
        (fold.fit_end, fold.scored[period].start, fold.scored[period].stop)
        for fold in plan.folds
        if period in fold.scored
    ]
    folds = pd.DataFrame(as_dates(np.array(bounds)), columns=["fit_end", "start", "stop"])
    folds.to_csv(folder / "folds.csv", index=False)


def peer_rmse(peer, plan, period, python, folder):
    """Predictions that are already in the folder are reused."""
    path = folder / f"{peer}-{period}.csv"
    if not path.exists():
        write_peer_inputs(plan, period, folder)
        inputs = [folder / "record.csv", folder / "folds.csv"]
        subprocess.run([python, PEERS_SCRIPT, peer, *inputs, path], check=True)
    theirs = pd.read_csv(path, parse_dates=["ds"]).set_index(["unique_id", "ds"]).predicted
    table = prediction_table(plan.targets, plan.targets.climatology).query("period == @period")
    predicted = theirs[list(zip(table.region, table.date, strict=True))].to_numpy()
    return mean_scores(score_table(table.assign(predicted=predicted)))[f"{period}_rmse"]


def our_scores(path, settings, periods):
    """By period: the champion's figures, and the RMSE of each linear model."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
        started = time.perf_counter()
        name = aridcast.train("vegetation", path, set=settings).name
        selected = aridcast.select(name)
        seconds = round(time.perf_counter() - started)
        board = selected.leaderboard.set_index("model")
        by_lead = pd.read_csv(
            next(Path(folder).rglob(f"{board.run_id[selected.model]}/*/by_lead.csv"))
        )
    scores = {}
    for period in periods:
        rmse, leads = board[f"{period}_rmse"], by_lead[by_lead.period == period].set_index("lead")
        scores[period] = {
            "champion": selected.model,
            "projection model": selected.projection_model,
            "seconds to train and select": seconds,
            "months": leads.months[1],
            **{f"coverage at lead {n}": leads.coverage[n] for n in (1, 3, 6, 12)},
            **{f"skill at lead {n}": leads.skill[n] for n in (1, 3, 6, 12)},
            "crps at lead 1": leads.crps[1],
            "aridcast": rmse[selected.model],
            **rmse[OURS],
        }
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the four records")
    parser.add_argument("peers_python", help="the interpreter of the peers' environment")
    parser.add_argument("--work", type=Path, default=Path("out/peers"))
    parser.add_argument("--test", action="store_true", help="show the test years too")
    options = parser.parse_args()

    tables = {period: {} for period in ["cv", "test"][: 1 + options.test]}
    for record, settings in RECORDS.items():
        path, folder = options.data / f"{record}.csv", options.work / record
        folder.mkdir(parents=True, exist_ok=True)
        plan, _ = prepare("vegetation", path, settings, None, None)
        for period, scores in our_scores(path, settings, tables).items():
            tables[period][record] = scores | {
                peer: peer_rmse(peer, plan, period, options.peers_python, folder) for peer in PEERS
            }
    for period, table in tables.items():
        print(f"\n{period}\n{pd.DataFrame(table).to_string(float_format='{:.4f}'.format)}")


if __name__ == "__main__":
    main()
