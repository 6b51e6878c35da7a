"""Registering a SavedModel, and the ``champion`` alias."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import mlflow
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException

from aridcast.errors import NoModelError
from aridcast.models.saved_model import SavedModel
from aridcast.tracking import pyfunc
from aridcast.tracking.runs import OpenRun
from aridcast.tracking.store import Experiment

CHAMPION = "champion"
CANDIDATE_RUN = "aridcast.candidate_run"
MODEL_FOLDER = "model"


def champion_from(experiment: Experiment, candidate_run: str) -> int | None:
    """The champion's version, if it was made from this candidate."""
    champion = _champion(experiment)
    if champion is None or champion.tags.get(CANDIDATE_RUN) != candidate_run:
        return None
    return int(champion.version)


def register_champion(
    run: OpenRun, model: SavedModel, tags: Mapping[str, str], description: str
) -> int:
    client, name = run.experiment.client, run.experiment.name
    with run.artefacts() as folder:
        pyfunc.save(model, folder / MODEL_FOLDER)
    try:
        client.create_registered_model(name)
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise
    source = f"{client.get_run(run.id).info.artifact_uri}/{MODEL_FOLDER}"
    created = client.create_model_version(name, source, run.id, dict(tags), description=description)
    # MLflow registers a version without looking at its files, so read them back first.
    _load(run.experiment, created)
    client.set_registered_model_alias(name, CHAMPION, created.version)
    return int(created.version)


def load_champion(experiment: Experiment) -> tuple[SavedModel, int]:
    """The alias is resolved once, so the version that is reported is the one that was loaded."""
    champion = _champion(experiment)
    if champion is None:
        raise NoModelError(
            f"'{experiment.name}' has no champion. `aridcast select` sets one when a model passes "
            "the policy."
        )
    return _load(experiment, champion), int(champion.version)


def _champion(experiment: Experiment) -> ModelVersion | None:
    try:
        aliases = experiment.client.get_registered_model(experiment.name).aliases
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST":
            raise
        return None
    if CHAMPION not in aliases:
        return None
    return experiment.client.get_model_version(experiment.name, aliases[CHAMPION])


def _load(experiment: Experiment, version: ModelVersion) -> SavedModel:
    client = experiment.client
    source = client.get_model_version_download_uri(version.name, version.version)
    with tempfile.TemporaryDirectory() as folder:
        try:
            downloaded = mlflow.artifacts.download_artifacts(
                source, dst_path=folder, tracking_uri=client.tracking_uri
            )
            return SavedModel.load(Path(downloaded) / pyfunc.DATA_FOLDER)
        except OSError as error:
            raise NoModelError(
                f"Version {version.version} of '{version.name}' cannot be read: {error}"
            ) from None
