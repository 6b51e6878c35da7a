"""The runs that ``tune`` writes under its own, one for each trial, and reads back to resume."""

import json

from aridcast.tracking.runs import KIND, OpenRun, Recorder
from aridcast.tracking.search import search_runs
from aridcast.tracking.store import Experiment
from aridcast.tuning.search import Trial

SEARCH = "aridcast.search"
NUMBER = "aridcast.trial"
SETTINGS = "aridcast.trial_settings"
STATE = "aridcast.trial_state"


def log_trial(recorder: Recorder, parent: OpenRun, trial: Trial) -> None:
    network = {f"network.{key}": value for key, value in trial.settings.items()}
    with recorder.run(
        "trial",
        f"trial {trial.number} · {trial.settings['optimizer']}",
        params={"model": network.pop("network.architecture"), **network},
        tags={NUMBER: str(trial.number), SETTINGS: json.dumps(trial.settings), STATE: trial.state},
        parent=parent,
        times=(min(fit.started for fit in trial.fits), max(fit.ended for fit in trial.fits)),
    ) as run:
        run.log_metrics({"early_rmse": trial.early_rmse, "cv_rmse": trial.cv_rmse})


def earlier_trials(experiment: Experiment, search: str) -> list[Trial]:
    """Also those of a search that was interrupted."""
    trials = [
        Trial(
            int(run.data.tags[NUMBER]),
            json.loads(run.data.tags[SETTINGS]),
            run.data.tags[STATE],
            run.data.metrics["early_rmse"],
            run.data.metrics["cv_rmse"],
        )
        for run in search_runs(experiment, {KIND: "trial", SEARCH: search}, "FINISHED")
    ]
    return sorted(trials, key=lambda trial: trial.number)
