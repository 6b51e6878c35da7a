"""Search network settings on the CV folds, and train the best as a candidate."""

import logging
import math
import time
from dataclasses import dataclass

import pandas as pd

from aridcast.data.sources import Data
from aridcast.errors import InputError
from aridcast.reporting.out_folder import write_files, write_tables
from aridcast.reporting.pictures import picture_files
from aridcast.reporting.tables import labelled
from aridcast.reporting.tuning_figures import history_figure, importance_figure
from aridcast.steps.train import execute
from aridcast.steps.training_run import TrainResult, prepare
from aridcast.study_files import FilePath, Overrides
from aridcast.tracking.runs import Recorder
from aridcast.tracking.store import open_experiment
from aridcast.tracking.tuning_runs import SEARCH, earlier_trials, log_trial
from aridcast.training.dispatch import dispatcher
from aridcast.tuning.search import TRIALS_A_ROUND, Search, search_id

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class TuneResult:
    """``trained`` holds the candidate that has the ``best`` settings."""

    name: str
    run_id: str
    best: dict[str, object]
    trials: pd.DataFrame
    trained: TrainResult


def tune(
    study: FilePath,
    data: Data = None,
    *,
    set: Overrides = None,
    name: str | None = None,
    trials: int = 24,
    minutes: float | None = None,
    out: FilePath | None = None,
) -> TuneResult:
    """Search until there are ``trials``, or ``minutes`` have passed. Calling again resumes."""
    if trials < 1 or not (minutes is None or minutes > 0):
        raise InputError(f"trials and minutes must be above zero; got {trials} and {minutes}.")
    plan, name = prepare(study, data, set, name, out)
    deadline = time.monotonic() + 60 * (minutes or math.inf)
    with open_experiment(name, create_for=plan.panel) as experiment:
        search = Search(plan, earlier_trials(experiment, search_id(plan)))
        log.info("%s\nTuning from trial %d.", name, len(search.trials) + 1)
        recorder = Recorder(experiment, plan.study, plan.panel, {SEARCH: search_id(plan)})
        with recorder.step("tune") as run, dispatcher(plan.study, TRIALS_A_ROUND) as pool:
            while left := max(trials - len(search.trials), 0):
                for trial in search.run_round(pool, left):
                    log_trial(recorder, run, trial)
                    scored = f"CV RMSE {trial.cv_rmse:.4f}" * math.isfinite(trial.cv_rmse)
                    model, outcome = trial.settings["architecture"], scored or trial.state.lower()
                    log.info("[%d/%d] %s: %s", trial.number, trials, model, outcome)
                if time.monotonic() > deadline:
                    break

            rows = (
                {"trial": t.number, "state": t.state.lower(), "cv_rmse": t.cv_rmse, **t.settings}
                for t in search.trials
            )
            table = labelled(pd.DataFrame(rows), simulated=plan.panel.simulated)
            figures = {
                "tuning_history": history_figure(table, plan.panel.label),
                "tuning_importance": importance_figure(search.importance(), plan.panel.label),
            }
            run.log_tables({"trials": table})
            run.log_files(pictures := picture_files(figures))
            best = search.best
            run.log_metrics({"cv_rmse": best.cv_rmse})
    write_tables({"trials": table}, out)
    write_files(pictures, out)
    listed = ", ".join(
        f"{k}={v:.3g}" if isinstance(v, float) else f"{k}={v}" for k, v in best.settings.items()
    )
    log.info("\nThe best is trial %d: %s.\n", best.number, listed)
    trained = execute(search.plan_for(best.settings), name, out)
    return TuneResult(name, run.id, best.settings, table, trained)
