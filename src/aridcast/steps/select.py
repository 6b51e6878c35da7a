"""Rank the tracked candidates, and make the winner the champion."""

import logging
from dataclasses import dataclass

import pandas as pd

from aridcast.data.panel import Panel
from aridcast.data.sources import Data, is_given, load_panel
from aridcast.errors import InputError, NoModelError
from aridcast.models.saved_model import SavedModel
from aridcast.report.summaries import leaderboard_summary
from aridcast.report.tables import check_writable, labelled, write_tables
from aridcast.selection.ranking import rank
from aridcast.study_files import FilePath, Overrides, amend_study, load_policy
from aridcast.tracking import queries, registry
from aridcast.tracking.provenance import provenance_tags
from aridcast.tracking.runs import EVALUATION, OpenRun, Recorder
from aridcast.tracking.store import Experiment, open_experiment

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SelectResult:
    name: str
    model: str
    version: int
    run_id: str
    leaderboard: pd.DataFrame
    test_predictions: pd.DataFrame


def select(
    name: str,
    data: Data = None,
    *,
    set: Overrides = None,
    evaluation: str | None = None,
    out: FilePath | None = None,
) -> SelectResult:
    """Register the best stable model of the newest complete evaluation as ``name@champion``.

    ``evaluation`` or ``data`` picks an earlier evaluation. Where no model passes, the leaderboard
    is still written, the champion stays, and NoModelError is raised.
    """
    check_writable(out)
    with open_experiment(name) as experiment:
        training = _choose_training(experiment, evaluation, data)
        stored = queries.stored_study(experiment, training.run_id)
        study = amend_study(stored, set, "select", free=("policy", "jobs"))
        policy = load_policy(study.policy)
        panel = queries.stored_panel(experiment, training.run_id)
        entries, ignored = queries.candidates(experiment, training.evaluation)
        if not entries:
            raise NoModelError(f"Evaluation {training.evaluation} has no complete candidate left.")

        leaderboard = labelled(rank(entries, policy), simulated=panel.simulated)
        predictions = pd.concat(
            (queries.stored_test_predictions(experiment, run_id) for run_id in leaderboard.run_id),
            ignore_index=True,
        )
        tables = {"leaderboard": leaderboard, "test_predictions": predictions}
        verdicts = pd.concat([leaderboard[["model", "run_id", "reason"]], pd.DataFrame(ignored)])
        winner = next(leaderboard[leaderboard.selected].itertuples(), None)

        recorder = Recorder(experiment, study, panel, {EVALUATION: training.evaluation})
        with recorder.step("select") as run:
            run.log_yaml(policy.model_dump(), "policy.yaml")
            run.log_tables(tables | {"verdicts": verdicts})
            queries.record_verdicts(experiment, verdicts.set_index("run_id").reason.to_dict())
            log.info("%s", leaderboard_summary(leaderboard))
            if winner is not None:
                version = registry.champion_from(experiment, winner.run_id) or _register(
                    run, winner.run_id, winner.reason, panel, training.evaluation
                )
                run.tag("aridcast.model_version", str(version))
                log.info("Version %d is the champion: models:/%s@champion", version, name)

    write_tables(tables, out)
    if winner is None:
        raise NoModelError(
            f"No network passed the policy '{study.policy}', so nothing was registered or "
            "projected. The leaderboard's 'reason' column says why."
        )
    return SelectResult(name, winner.model, version, run.id, leaderboard, predictions)


def _choose_training(
    experiment: Experiment, evaluation: str | None, data: Data
) -> queries.Training:
    trainings = queries.finished_trainings(experiment)
    if not trainings:
        raise NoModelError(f"No training of '{experiment.name}' has finished.")
    matching = [
        training for training in trainings if not evaluation or training.evaluation == evaluation
    ]
    if matching and is_given(data):
        digest = load_panel(data, queries.stored_study(experiment, matching[0].run_id)).digest()
        matching = [training for training in matching if training.data_hash == digest]
    if not matching:
        known = ", ".join(dict.fromkeys(training.evaluation for training in trainings))
        raise InputError(
            f"'{experiment.name}' has no complete evaluation of that id or those data. "
            f"It has: {known}."
        )
    return matching[0]


def _register(run: OpenRun, candidate_run: str, reason: str, panel: Panel, evaluation: str) -> int:
    forecaster = queries.stored_forecaster(run.experiment, candidate_run)
    study = queries.stored_study(
        run.experiment, queries.train_run_of(run.experiment, candidate_run)
    )
    model = SavedModel(forecaster, forecaster, panel, study.model_dump(mode="json"))
    tags = provenance_tags(panel) | {
        "model": forecaster.recipe.model,
        EVALUATION: evaluation,
        registry.CANDIDATE_RUN: candidate_run,
    }
    description = (
        f"`{forecaster.recipe.model}` for {panel.label} in {len(panel.series)} region(s); {reason}."
    )
    return registry.register_champion(run, model, tags, description)
