"""Registering a SavedModel, and the ``champion`` alias."""

import tempfile
from collections.abc import Mapping, Sequence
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
PROJECTION_RUN = "aridcast.projection_candidate_run"
MODEL_FOLDER = "model"


def champion_from(experiment: Experiment, candidate_runs: Sequence[str]) -> int | None:
    """The champion's version, if its outlook and projection models came from these candidates."""
    champion = _champion(experiment)
    if champion is None:
        return None
    outlook = champion.tags.get(CANDIDATE_RUN)
    # In format version 1, one candidate has both roles.
    origins = {CANDIDATE_RUN: outlook, PROJECTION_RUN: champion.tags.get(PROJECTION_RUN, outlook)}
    return int(champion.version) if origins == _origin_tags(candidate_runs) else None


def _origin_tags(candidate_runs: Sequence[str]) -> dict[str, str]:
    return dict(zip((CANDIDATE_RUN, PROJECTION_RUN), (*candidate_runs, "none"), strict=False))


def register_champion(
    run: OpenRun,
    model: SavedModel,
    candidate_runs: Sequence[str],
    tags: Mapping[str, str],
    description: str,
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
    all_tags = {**tags, **_origin_tags(candidate_runs)}
    created = client.create_model_version(name, source, run.id, all_tags, description=description)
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
