"""The versions of a registered model: adding one, finding one and reading one."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import mlflow
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from aridcast.errors import InputError, NoModelError, some_of
from aridcast.models.saved_model import SavedModel
from aridcast.settings import Policy
from aridcast.tracking import pyfunc
from aridcast.tracking.connection import Store, is_unreachable, overwrite
from aridcast.tracking.pages import all_pages
from aridcast.tracking.runs import OpenRun
from aridcast.tracking.store import Experiment, study_names

CHAMPION = "champion"
CHALLENGER = "challenger"
CANDIDATE_RUN = "aridcast.candidate_run"
PROJECTION_RUN = "aridcast.projection_candidate_run"
SCORES = "aridcast.scores"
POLICY = "aridcast.policy"
# Equal for versions of the same recipes, fitted alike on the same data.
SAME_MODEL = "aridcast.model_key"
# Equal for those that also have the same code and settings.
SAME_VERSION = "aridcast.version_key"
MODEL_FOLDER = "model"
CARD_FILE = "model_card.md"
# The size of MLflow's column.
LONGEST_DESCRIPTION = 5000


@dataclass(frozen=True)
class Registered:
    """A registered model at one moment. One that does not exist yet is empty."""

    name: str
    aliases: dict[str, int]
    tags: dict[str, str]

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        try:
            return cls._from(experiment.client.get_registered_model(experiment.name))
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return cls(experiment.name, {}, {})

    @classmethod
    def all_in(cls, store: Store) -> list[Self]:
        """Those of aridcast's experiments."""
        ours = set(study_names(store.client).values())
        return [
            cls._from(m) for m in all_pages(store.client.search_registered_models) if m.name in ours
        ]

    @classmethod
    def _from(cls, model: RegisteredModel) -> Self:
        return cls(model.name, {alias: int(v) for alias, v in model.aliases.items()}, model.tags)

    @property
    def champion(self) -> int | None:
        return self.aliases.get(CHAMPION)

    @property
    def policy(self) -> Policy | None:
        """That of the last selection."""
        return Policy.model_validate_json(self.tags[POLICY]) if POLICY in self.tags else None


@dataclass(frozen=True)
class Version:
    experiment: Experiment
    stored: ModelVersion

    @property
    def number(self) -> int:
        return int(self.stored.version)

    @property
    def tags(self) -> dict[str, str]:
        return self.stored.tags

    @property
    def candidate_runs(self) -> list[str]:
        """Of its outlook model, then of any projection model. In format version 1 they are one."""
        outlook = self.tags.get(CANDIDATE_RUN, "")
        return [run for run in (outlook, self.tags.get(PROJECTION_RUN, outlook)) if run != "none"]

    @property
    def scores(self) -> dict[str, float]:
        """Its outlook model's, as on the leaderboard."""
        if SCORES in self.tags:
            return json.loads(self.tags[SCORES])
        run = self.tags.get(CANDIDATE_RUN)
        return self.experiment.client.get_run(run).data.metrics if run else {}

    @contextmanager
    def downloaded(self) -> Iterator[Path]:
        client = self.experiment.client
        source = client.get_model_version_download_uri(self.stored.name, self.stored.version)
        with tempfile.TemporaryDirectory() as folder:
            with self._reading():
                path = mlflow.artifacts.download_artifacts(
                    source, dst_path=folder, tracking_uri=client.tracking_uri
                )
            yield Path(path)

    def load(self) -> SavedModel:
        with self.downloaded() as folder, self._reading():
            return SavedModel.load(folder / pyfunc.DATA_FOLDER)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if is_unreachable(error) or isinstance(error, InputError):
                raise
            raise NoModelError(
                f"Version {self.number} of '{self.stored.name}' cannot be read: {error}"
            ) from None


def versions(experiment: Experiment) -> dict[int, Version]:
    """By number, oldest first."""
    # A name holds no quotes.
    found = all_pages(experiment.client.search_model_versions, f"name = '{experiment.name}'")
    return {
        int(v.version): Version(experiment, v) for v in sorted(found, key=lambda v: int(v.version))
    }


def version_of(experiment: Experiment, number: int) -> Version:
    known = versions(experiment)
    if number not in known:
        listed = some_of(reversed(known))
        raise InputError(f"'{experiment.name}' has no version {number}. It has: {listed}.")
    return known[number]


def champion_of(experiment: Experiment) -> Version:
    """The alias is resolved once, so the version that is reported is the one that is loaded."""
    number = Registered.of(experiment).champion
    if number is None:
        raise NoModelError(
            f"'{experiment.name}' has no champion. `aridcast select` sets one when a model passes "
            "the policy."
        )
    return Version(experiment, experiment.client.get_model_version(experiment.name, str(number)))


def add_version(
    run: OpenRun, model: SavedModel, tags: Mapping[str, str], card: str, *, after: int
) -> Version:
    """Its files are whole before it exists. One just like it may have come ``after`` a version."""
    experiment = run.experiment
    client, name = experiment.client, experiment.name
    with run.artefacts() as folder:
        pyfunc.save(model, folder / MODEL_FOLDER)
        (folder / MODEL_FOLDER / CARD_FILE).write_text(card, "utf-8")
    source = f"{run.artefact_uri}/{MODEL_FOLDER}"
    with experiment.store.lock(name):
        try:
            client.create_registered_model(name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        for known in versions(experiment).values():
            if known.number > after and known.tags.get(SAME_VERSION) == tags[SAME_VERSION]:
                return known
        created = client.create_model_version(
            name, source, run.id, dict(tags), description=card[:LONGEST_DESCRIPTION]
        )
    return Version(experiment, created)


def set_policy(experiment: Experiment, policy: Policy) -> None:
    overwrite(
        experiment.client.set_registered_model_tag,
        experiment.name,
        POLICY,
        policy.model_dump_json(),
    )


def set_challenger(version: Version) -> None:
    experiment = version.experiment
    overwrite(
        experiment.client.set_registered_model_alias,
        experiment.name,
        CHALLENGER,
        str(version.number),
    )
