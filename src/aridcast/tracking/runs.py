"""Writing runs. Nothing uses MLflow's fluent API, so a caller's active run is left alone."""

import os
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import yaml
from mlflow.entities import Metric, Param
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.utils.mlflow_tags import MLFLOW_PARENT_RUN_ID, MLFLOW_RUN_NOTE, MLFLOW_USER

from aridcast.data.panel import Panel
from aridcast.executor import pulsing
from aridcast.reporting.out_folder import write_files, write_tables
from aridcast.reporting.tables import labelled
from aridcast.settings import Study
from aridcast.tracking.connection import is_unreachable
from aridcast.tracking.owners import FAILURE, LAST_SEEN, OWNER, at_work, close_abandoned, new_owner
from aridcast.tracking.provenance import provenance_tags, study_params
from aridcast.tracking.store import Experiment

KIND = "aridcast.kind"
EVALUATION = "aridcast.evaluation"
MODEL_URI = "aridcast.model_uri"
MODEL_VERSION = "aridcast.model_version"
STUDY_FILE = "study.yaml"
BEAT_SECONDS = 3
DESCRIPTIONS = {
    "train": "A study's training. Its models are the runs of the kind `candidate`.",
    "candidate": (
        "One model. `cv_…` selects, `test_…` does not. The tag `aridcast.verdict` says how "
        "it fared."
    ),
    "fit": "The fit on all training years, which the test years score.",
    "cv_fold": "A fit on the years before one fold, scored on that fold.",
    "select": "The leaderboard and `findings.txt` are among the artefacts.",
    "refit": "A selected model, fitted again on the whole record.",
    "rematch": "An earlier version's recipe on newer folds, to compare two versions.",
    "forecast": "The coming months: see `forecast.csv`.",
    "project": "The coming decades: see `findings.txt` and `projection_summary.csv`.",
    "ensemble": "One region under one scenario.",
    "report": "Open `report.html` among the artefacts.",
    "tune": "A search of network settings.",
    "trial": "One setting of a search.",
}


@dataclass
class OpenRun:
    experiment: Experiment
    id: str
    artefact_uri: str
    simulated: bool
    unlogged: list[Param]  # they go with the first metrics, which saves a call
    status: str = "FINISHED"
    _last_beat: float = field(default_factory=time.time)

    def beat(self) -> None:
        """Shows others that the run lives, and shows us that the store does."""
        if time.time() - self._last_beat > BEAT_SECONDS:
            self._last_beat = time.time()
            self.tag(LAST_SEEN, f"{self._last_beat:.0f}")

    def log_metrics(
        self, metrics: Mapping[str, float], curves: Mapping[str, Sequence[float]] | None = None
    ) -> None:
        """Curves become metric history, with the epoch or lead as the step."""
        now = _milliseconds(time.time())
        points = [Metric(key, float(value), now, 0) for key, value in metrics.items()]
        for key, curve in (curves or {}).items():
            points += [Metric(key, value, now, step) for step, value in enumerate(curve, start=1)]
        params, self.unlogged = self.unlogged, []
        if points or params:
            self.experiment.client.log_batch(self.id, points, params, synchronous=True)

    def log_tables(self, tables: Mapping[str, pd.DataFrame]) -> None:
        with self.artefacts() as folder:
            write_tables(
                {k: labelled(t, simulated=self.simulated) for k, t in tables.items()}, folder
            )

    def log_yaml(self, values: Mapping[str, object], name: str) -> None:
        self.log_text(yaml.safe_dump(values, sort_keys=False, allow_unicode=True), name)

    def log_text(self, text: str, name: str) -> None:
        self.log_files({name: text.encode()})

    def log_files(self, files: Mapping[str, bytes]) -> None:
        with self.artefacts() as folder:
            write_files(files, folder)

    @contextmanager
    def artefacts(self) -> Iterator[Path]:
        """A folder whose contents are logged on leaving."""
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
            # The client would first read the whole run back, to find this address.
            store = self.experiment.client.tracking_uri
            get_artifact_repository(self.artefact_uri, tracking_uri=store).log_artifacts(folder)

    def tag(self, key: str, value: str) -> None:
        self.experiment.client.set_tag(self.id, key, value, synchronous=True)

    def fail(self, reason: str) -> None:
        self.status = "FAILED"
        self.tag(FAILURE, reason)


class Recorder:
    """Starts the runs of one step, each with the step's settings and provenance."""

    def __init__(
        self, experiment: Experiment, study: Study, panel: Panel, tags: Mapping[str, str]
    ) -> None:
        self._experiment, self._study, self._simulated = experiment, study, panel.simulated
        self._tags = provenance_tags(panel) | dict(tags)
        self._tags |= {MLFLOW_USER: experiment.store.user, OWNER: new_owner()}
        self._params = study_params(study)

    @contextmanager
    def step(self, kind: str, name: str | None = None) -> Iterator[OpenRun]:
        """The summary run of a step."""
        close_abandoned(self._experiment)
        try:
            with at_work(self._tags[OWNER]), self.run(kind, name or kind) as run, pulsing(run.beat):
                run.log_metrics({})
                run.log_yaml(self._study.model_dump(mode="json"), STUDY_FILE)
                if launcher := os.environ.get("MLFLOW_RUN_ID"):
                    self._link(launcher, run, kind)
                yield run
        except KeyboardInterrupt:
            # It may have come while a run was being opened or closed.
            close_abandoned(self._experiment)
            raise

    @contextmanager
    def run(
        self,
        kind: str,
        name: str,
        *,
        params: Mapping[str, object] | None = None,
        tags: Mapping[str, str] | None = None,
        parent: OpenRun | None = None,
        times: tuple[float, float] | None = None,
    ) -> Iterator[OpenRun]:
        """``times`` are the start and end of work that a worker has already done."""
        client = self._experiment.client
        all_tags = {
            MLFLOW_RUN_NOTE: DESCRIPTIONS[kind],
            **self._tags,
            **(tags or {}),
            KIND: kind,
            LAST_SEEN: f"{time.time():.0f}",
        }
        if parent:
            all_tags[MLFLOW_PARENT_RUN_ID] = parent.id
        started, ended = map(_milliseconds, times) if times else (None, None)
        created = client.create_run(self._experiment.id, started, all_tags, name)
        all_params = [Param(k, str(v)) for k, v in {**self._params, **(params or {})}.items()]
        info = created.info
        run = OpenRun(self._experiment, info.run_id, info.artifact_uri, self._simulated, all_params)
        try:
            yield run
            run.log_metrics({})
        except BaseException as error:
            # Waiting for the store once more for each open run would hold the error back.
            if not is_unreachable(error):
                client.set_terminated(
                    run.id, "FAILED" if isinstance(error, Exception) else "KILLED"
                )
            raise
        client.set_terminated(run.id, run.status, ended)

    def _link(self, launcher: str, run: OpenRun, kind: str) -> None:
        """Point the run that `mlflow run` made at this step, which is in experiment NAME."""
        client = self._experiment.client
        note = client.get_run(launcher).data.tags.get(MLFLOW_RUN_NOTE, "")
        link = f"- [{kind}](#/experiments/{self._experiment.id}/runs/{run.id})\n"
        client.set_tag(launcher, MLFLOW_RUN_NOTE, note + link)
        client.set_tag(launcher, f"aridcast.{kind}_run", run.id)
        run.tag("aridcast.launcher_run", launcher)


def _milliseconds(seconds: float) -> int:
    return round(1000 * seconds)
