"""The experiment that bears a study's NAME."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from aridcast.data.panel import Panel
from aridcast.errors import InputError, some_of
from aridcast.tracking.connection import Store, UnknownNameError, open_store
from aridcast.tracking.pages import all_pages

NAME_PATTERN = r"\w[\w. -]{0,199}"
HOLDS_TAG = "aridcast.holds"
STORE_TAG = "aridcast.store"


@dataclass(frozen=True)
class Experiment:
    store: Store
    name: str
    id: str

    @property
    def client(self) -> MlflowClient:
        return self.store.client


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(
            f"A name has up to 200 letters, digits, spaces, '.', '_' and '-'; got '{name}'."
        )


@contextmanager
def open_experiment(name: str, *, create_for: Panel | None = None) -> Iterator[Experiment]:
    """Without ``create_for``, nothing is created."""
    check_name(name)
    with open_store(create=bool(create_for)) as store:
        if create_for:
            _claim(store.client, name, create_for, store.database)
        yield Experiment(store, name, _usable_id(store.client, name, store.database))


def study_names(client: MlflowClient) -> dict[str, str]:
    """Of aridcast's own experiments, by id."""
    experiments = all_pages(client.search_experiments)
    return {e.experiment_id: e.name for e in experiments if HOLDS_TAG in e.tags}


def latest_name(store: Store) -> str:
    """That of the study with the newest run."""
    ours = study_names(store.client)
    for run in store.client.search_runs(list(ours), max_results=1) if ours else ():
        return ours[run.info.experiment_id]
    raise UnknownNameError("Nothing was trained in this store yet.")


def _claim(client: MlflowClient, name: str, panel: Panel, database: Path | None) -> None:
    """Create the experiment if need be. One name never mixes targets, or simulated with real."""
    holds = panel.label
    tags = {HOLDS_TAG: holds} | ({STORE_TAG: str(database)} if database else {})
    existing = client.get_experiment_by_name(name)
    if existing is None:
        # MLflow's default is the current folder, wherever the database is.
        artefacts = (database.parent / "mlruns" / name).as_uri() if database else None
        try:
            client.create_experiment(name, artefacts, tags)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
            _claim(client, name, panel, database)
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
        known = some_of(study_names(client).values())
        raise UnknownNameError(f"Nothing was trained as '{name}'. This store has: {known}.")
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
