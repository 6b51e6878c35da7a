"""Small records, studies and process launchers that tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient

from aridcast.data.simulator import simulated_sample
from aridcast.models.recipe import Recipe
from aridcast.records import load_panel
from aridcast.study_files import load_study
from aridcast.training.candidate import Candidate
from aridcast.training.fit import run_fits
from aridcast.training.plan import Plan

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
PAPER_FILE = "evi_climate_kurdistan_2016_2024.csv"
ODD_REGIONS = {"Simulated foothills": "=1+1", "Simulated plain": "O'Brien <b>/Sulaymānīyah"}

# The lenient policy selects and projects whatever a few epochs give.
QUICK = {
    "architectures": ["cnn", "lstm"],
    "ensembles.best": 0,
    "cv.permutations": 1,
    "training.epochs": 4,
    "cv.epochs": 2,
    "projection.end": 2031,
    "projection.chains": 10,
    "device": "cpu",
    "policy": str(ROOT / "tests" / "lenient-policy.yaml"),
}
# One small network, and nothing that corrects or refits it.
TINY = QUICK | {
    "architectures": ["cnn"],
    "baselines": ["climatology"],
    "ensembles.ridge_share": 0,
    "network.base": None,
    "cv.folds": 2,
    "refit": False,
    "scenarios": [],
    "jobs": 1,
}


def real_file(name, folder="vegetation"):
    path = SHARED_DATA / folder / name
    if not path.exists():
        pytest.skip(f"the real record {name} is not in ../shared/data/{folder}")
    return path


def small_record():
    """Nine simulated years of two regions, 2016 to 2024."""
    record = simulated_sample(years=9)
    record = record[record.region.isin(ODD_REGIONS)]
    return record.assign(region=record.region.map(ODD_REGIONS)).reset_index(drop=True)


def weather_record(years=40):
    """Simulated rain and temperature of three regions, to December 2024."""
    return simulated_sample(years).drop(columns="evi").assign(latitude=35.0)


def study(name="vegetation", **settings):
    return load_study(name, {key.replace("__", "."): value for key, value in settings.items()})


def panel_of(data, name="vegetation", **settings):
    return load_panel(data, study(name, **settings))


def plan_of(record, name="vegetation", **settings):
    settings = QUICK | settings
    return Plan.of(study(name, **settings), panel_of(record, name, **settings))


def fitted_here(plan, model):
    """One model's candidate, without worker processes."""
    member = (plan.linear_models | plan.networks)[model]
    introduces = (member,) if member.is_network else ()
    return Candidate(
        plan, Recipe.of(model, member), {member: run_fits(plan.fits(member))}, introduces
    )


def shuffled(record, columns, seed):
    """Each calendar month's values of those columns, dealt out over the years.

    All regions get the same order, so they stay as alike as they were.
    """
    random, record = np.random.default_rng(seed), record.reset_index(drop=True)
    dates = pd.Series(*[pd.DatetimeIndex(record.date.unique())] * 2)
    sources = dates.groupby(dates.dt.month).transform(lambda same: random.permutation(same))
    values = record.set_index(["region", "date"]).loc[
        zip(record.region, sources[record.date], strict=True), columns
    ]
    return record.assign(**values.reset_index(drop=True))


def as_options(settings):
    return [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]


def environment(**extra):
    """As in a shell where the virtual environment is active."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {**os.environ, "PATH": path, **extra}


def launch(*command, cwd, status=0, **extra):
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment(**extra),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def mlflow_run(entry_point, cwd, status=0, **parameters):
    options = [f"-P{key}={value}" for key, value in parameters.items()]
    command = ["mlflow", "run", ROOT, "--env-manager=local", "-e", entry_point, *options]
    return launch(*command, cwd=cwd, status=status)


def client_in(folder):
    return MlflowClient(f"sqlite:///{folder}/mlflow.db")


def runs_of(client, name, kind=None):
    experiment = client.get_experiment_by_name(name).experiment_id
    query = f"tags.`aridcast.kind` = '{kind}'" if kind else ""
    return client.search_runs([experiment], query)


def randomised(weights, seed=0):
    """Weights unlike fresh ones, so that biases and batch statistics matter too."""
    random = np.random.default_rng(seed)
    return [w + 0.05 * random.standard_normal(w.shape).astype(w.dtype) for w in weights]
