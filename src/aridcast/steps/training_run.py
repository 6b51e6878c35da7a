"""What the steps that fit candidates share: their input, and the run that `select` reads."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from aridcast.data.sources import Data, source_stem
from aridcast.errors import InputError
from aridcast.records import load_panel
from aridcast.reporting.out_folder import check_writable
from aridcast.reporting.summaries import plan_summary
from aridcast.reporting.tables import labelled
from aridcast.study_files import FilePath, Overrides, load_policy, load_study
from aridcast.tracking.resume import FIT_KEY, Earlier, fit_key
from aridcast.tracking.runs import EVALUATION, OpenRun, Recorder
from aridcast.tracking.store import open_experiment
from aridcast.tracking.training_runs import PANEL_FILE, log_candidate
from aridcast.tracking.views import add_view
from aridcast.training.candidate import Candidate
from aridcast.training.plan import Plan

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class TrainResult:
    """``scores`` has a row for each model, period, region and fold."""

    name: str
    evaluation: str
    run_id: str
    scores: pd.DataFrame


def prepare(
    study_file: FilePath, data: Data, overrides: Overrides, name: str | None, out: FilePath | None
) -> tuple[Plan, str]:
    """Read and check the input. Nothing is written."""
    study = load_study(study_file, overrides)
    load_policy(study.policy)
    check_writable(out)
    plan = Plan.of(study, load_panel(data, study))
    if name:
        return plan, name
    if (stem := source_stem(data, study)) is None:
        raise InputError("Several files or a DataFrame need a name for the model: give --name.")
    return plan, re.sub(r"[^\w.-]+", "-", f"{Path(study_file).stem}-{stem}").strip(".-")[:200]


@dataclass
class TrainingRun:
    plan: Plan
    recorder: Recorder
    run: OpenRun
    earlier: Earlier
    _scores: dict[str, pd.DataFrame] = field(default_factory=dict)
    _logged: int = 0

    def log(self, candidate: Candidate, of: int, *, nested: bool = False) -> None:
        if not (reused := self.earlier.take_over(candidate.recipe)):
            log_candidate(self.recorder, self.run, candidate, nested=nested)
        self._logged += 1
        model, progress = candidate.recipe.name, f"[{self._logged}/{of}] {candidate.title}"
        if candidate.failure:
            log.warning("%s failed in %s", progress, candidate.failure)
            return
        r2, skill = candidate.summary["cv_r2"], candidate.summary["cv_skill"]
        log.info("%s: CV R² %.3f, skill %.3f%s", progress, r2, skill, " (reused)" * reused)
        self._scores[model] = candidate.scores.assign(model=model).set_index("model")

    def finish(self) -> TrainResult:
        table = pd.concat(self._scores.values()).sort_index(kind="stable").reset_index()
        table = labelled(table, simulated=self.plan.panel.simulated)
        self.run.log_tables({"scores": table})
        return TrainResult(self.run.experiment.name, self.plan.evaluation_id, self.run.id, table)


@contextmanager
def training_run(plan: Plan, name: str, title: str = "train") -> Iterator[TrainingRun]:
    with open_experiment(name, create_for=plan.panel) as experiment:
        log.info("%s\n%s", name, plan_summary(plan))
        add_view(experiment)
        tags = {EVALUATION: plan.evaluation_id, FIT_KEY: fit_key(plan)}
        recorder = Recorder(experiment, plan.study, plan.panel, tags)
        with recorder.step("train", title) as run:
            with run.artefacts() as folder:
                plan.panel.save(folder / PANEL_FILE)
            yield TrainingRun(plan, recorder, run, Earlier.of(run, plan))
