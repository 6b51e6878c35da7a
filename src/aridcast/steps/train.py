"""Fit and cross-validate every model of a study."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from aridcast.data.sources import Data, load_panel, source_stem
from aridcast.errors import InputError
from aridcast.report.out_folder import check_writable, write_tables
from aridcast.report.summaries import plan_summary
from aridcast.report.tables import labelled
from aridcast.study_files import FilePath, Overrides, load_policy, load_study
from aridcast.tracking.runs import EVALUATION, Recorder
from aridcast.tracking.store import open_experiment
from aridcast.tracking.training_runs import PANEL_FILE, log_candidate
from aridcast.training.contest import candidate_count, candidates
from aridcast.training.plan import Plan

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class TrainResult:
    """``scores`` has a row for each model, period, region and fold."""

    name: str
    evaluation: str
    run_id: str
    scores: pd.DataFrame


def train(
    study: FilePath,
    data: Data = None,
    *,
    set: Overrides = None,
    name: str | None = None,
    out: FilePath | None = None,
) -> TrainResult:
    """Fit every architecture on every fold, and log each fit to the experiment ``name``."""
    return execute(*prepare(study, data, set, name, out), out)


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


def execute(plan: Plan, name: str, out: FilePath | None) -> TrainResult:
    scores = {}
    with open_experiment(name, create_for=plan.panel) as experiment:
        log.info("%s\n%s", name, plan_summary(plan))
        recorder = Recorder(experiment, plan.study, plan.panel, {EVALUATION: plan.evaluation_id})
        with recorder.step("train") as run, candidates(plan) as finished:
            with run.artefacts() as folder:
                plan.panel.save(folder / PANEL_FILE)
            for number, candidate in enumerate(finished, start=1):
                log_candidate(recorder, run, candidate)
                model = candidate.recipe.name
                progress = f"[{number}/{candidate_count(plan)}] {candidate.title}"
                if candidate.failure:
                    log.warning("%s failed in %s", progress, candidate.failure)
                else:
                    r2, skill = candidate.summary["cv_r2"], candidate.summary["cv_skill"]
                    log.info("%s: CV R² %.3f, skill %.3f", progress, r2, skill)
                    scores[model] = candidate.scores.assign(model=model).set_index("model")
            table = pd.concat(scores.values()).sort_index(kind="stable").reset_index()
            table = labelled(table, simulated=plan.panel.simulated)
            run.log_tables({"scores": table})
    write_tables({"scores": table}, out)
    return TrainResult(name, plan.evaluation_id, run.id, table)
