"""Opening the store, and the experiment that bears a study's NAME."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import mlflow
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from sqlalchemy.engine import make_url

from aridcast.data.panel import Panel
from aridcast.errors import AridcastError, InputError
from aridcast.report.out_folder import check_writable

NAME_PATTERN = r"\w[\w. -]{0,199}"
HOLDS_TAG = "aridcast.holds"
STORE_TAG = "aridcast.store"


class UnknownNameError(InputError):
    """Nothing was ever trained under this name in this store."""


@dataclass(frozen=True)
class Experiment:
    client: MlflowClient
    name: str
    id: str


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(
            f"A name has up to 200 letters, digits, spaces, '.', '_' and '-'; got '{name}'."
        )


@contextmanager
def open_experiment(name: str, *, create_for: Panel | None = None) -> Iterator[Experiment]:
    """Without ``create_for``, nothing is created: not even an empty store at a mistyped path."""
    check_name(name)
    uri, database = _locate_store()
    if database and not database.exists() and not create_for:
        raise UnknownNameError(
            f"There is no MLflow store at {database}. Run from the folder where '{name}' was "
            "trained, or set MLFLOW_TRACKING_URI."
        )
    if database and create_for:
        check_writable(database.parent)
    try:
        # Processes that race to create one SQLite schema crash.
        with FileLock(f"{database}.lock") if database and create_for else nullcontext():
            client = MlflowClient(uri)
            if create_for:
                _claim(client, name, create_for, database)
            experiment = Experiment(client, name, _usable_id(client, name, database))
        yield experiment
    except MlflowException as error:
        message = re.sub(r"://[^/\s]*@", "://", error.message)
        raise AridcastError(f"MLflow failed: {message}") from None


def _locate_store() -> tuple[str, Path | None]:
    """The tracking URI and, for SQLite, its file. MLflow caches stores by URI: make it absolute."""
    uri = mlflow.get_tracking_uri()
    if not uri.startswith("sqlite:"):
        return uri, None
    url = make_url(uri)
    database = Path(url.database or "").absolute()
    return url.set(database=database.as_posix()).render_as_string(), database


def _claim(client: MlflowClient, name: str, panel: Panel, database: Path | None) -> None:
    """Create the experiment if need be. One name never mixes targets, or simulated with real."""
    holds = panel.label
    tags = {HOLDS_TAG: holds} | ({STORE_TAG: str(database)} if database else {})
    existing = client.get_experiment_by_name(name)
    if existing is None:
        # MLflow's default is the current folder, wherever the database is.
        artefacts = (database.parent / "mlruns" / name).as_uri() if database else None
        client.create_experiment(name, artefacts, tags)
    elif HOLDS_TAG not in existing.tags and existing.lifecycle_stage == "active":
        for key, value in tags.items():
            client.set_experiment_tag(existing.experiment_id, key, value)
    elif existing.tags.get(HOLDS_TAG, holds) != holds:
        raise InputError(
            f"'{name}' holds models of {existing.tags[HOLDS_TAG]}, and these data are {holds}. "
            "Choose another --name."
        )


def _usable_id(client: MlflowClient, name: str, database: Path | None) -> str:
    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        known = [e.name for e in client.search_experiments() if HOLDS_TAG in e.tags]
        raise UnknownNameError(
            f"Nothing was trained as '{name}'. This store has: {', '.join(known[:20]) or 'none'}."
        )
    if experiment.lifecycle_stage != "active":
        raise InputError(
            f"The experiment '{name}' was deleted. Choose another --name, or restore it: "
            f"mlflow experiments restore --experiment-id {experiment.experiment_id}"
        )
    home = experiment.tags.get(STORE_TAG)
    if database and home and not (os.path.exists(home) and database.samefile(home)):
        raise InputError(
            f"This store was moved or copied from {home}, and MLflow keeps the files of '{name}' "
            "under the old path. Move the folder back, leave a link to it at the old path, or "
            "train under another --name."
        )
    return str(experiment.experiment_id)
