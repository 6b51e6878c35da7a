"""The registered version that a step uses."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aridcast.data.panel import Panel
from aridcast.errors import NoModelError
from aridcast.settings import Study
from aridcast.steps.model_in_use import ModelInUse
from aridcast.tracking.connection import UnknownNameError
from aridcast.tracking.registry import champion_of
from aridcast.tracking.runs import MODEL_URI, Recorder
from aridcast.tracking.store import Experiment, open_experiment


@dataclass(frozen=True, eq=False)
class Champion(ModelInUse):
    experiment: Experiment
    version: int

    def recorder(self, study: Study, panel: Panel) -> Recorder:
        return Recorder(self.experiment, study, panel, {MODEL_URI: self.uri})


@contextmanager
def open_champion(name: str) -> Iterator[Champion]:
    try:
        with open_experiment(name) as experiment:
            version = champion_of(experiment)
            uri = f"models:/{name}/{version.number}"
            yield Champion(version.load(), uri, experiment, version.number)
    except UnknownNameError as error:
        raise NoModelError(str(error)) from None
