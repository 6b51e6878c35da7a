"""Rank the tracked candidates, and make the winner the champion."""

import logging
from dataclasses import dataclass

import pandas as pd

from aridcast.data.sources import Data, is_given
from aridcast.errors import InputError, NoModelError
from aridcast.models.recipe import BASELINES
from aridcast.records import load_panel
from aridcast.reporting.findings import projection_finding, selection_findings
from aridcast.reporting.out_folder import check_writable, write_tables
from aridcast.reporting.summaries import leaderboard_summary
from aridcast.reporting.tables import labelled
from aridcast.selection.ranking import rank
from aridcast.steps.gates import load_gate
from aridcast.steps.registration import Selection, Winner, challenge
from aridcast.study_files import FilePath, Overrides, amend_study, load_policy
from aridcast.tracking import artefacts, queries
from aridcast.tracking.runs import EVALUATION, MODEL_VERSION, Recorder
from aridcast.tracking.store import Experiment, open_experiment

log = logging.getLogger(__name__)

IMPORTANCE_COLUMNS = ["variable", "lags", "rmse_rise_percent"]


@dataclass(frozen=True, eq=False)
class SelectResult:
    """``model`` names the outlook model. ``findings`` says in sentences how far to trust it.

    ``version`` holds it, and is the ``champion`` unless it lost to that one.
    """

    name: str
    model: str
    projection_model: str | None
    version: int
    champion: int | None
    run_id: str
    findings: list[str]
    leaderboard: pd.DataFrame
    test_predictions: pd.DataFrame
    importance: pd.DataFrame


def select(
    name: str,
    data: Data = None,
    *,
    set: Overrides = None,
    evaluation: str | None = None,
    out: FilePath | None = None,
) -> SelectResult:
    """Register the best stable model of the newest complete evaluation, and try to promote it.

    ``evaluation`` or ``data`` picks an earlier evaluation. Where no model passes, the leaderboard
    is still written, the champion stays, and NoModelError is raised.
    """
    check_writable(out)
    with open_experiment(name) as experiment, load_gate() as gate:
        training = _choose_training(experiment, evaluation, data)
        stored = artefacts.stored_study(experiment, training.run_id)
        study = amend_study(stored, set, "select", free=("policy",))
        policy = load_policy(study.policy)
        panel = artefacts.stored_panel(experiment, training.run_id)
        entries, ignored = queries.candidates(experiment, training.evaluation)
        if not entries:
            raise NoModelError(f"Evaluation {training.evaluation} has no complete candidate left.")

        board = rank(entries, policy, projecting=not study.drought)
        predictions = (artefacts.stored_test_predictions(experiment, run) for run in board.run_id)
        tables = {
            "leaderboard": board,
            "test_predictions": pd.concat(predictions, ignore_index=True),
        }
        verdicts = pd.concat([board[["model", "run_id", "reason"]], pd.DataFrame(ignored)])
        # The outlook model's run, then the projection model's if there is one.
        chosen = [*board.run_id[board.selected], *board.run_id[board.projects]]

        recorder = Recorder(experiment, study, panel, {EVALUATION: training.evaluation})
        with recorder.step("select") as run:
            run.log_yaml(policy.model_dump(), "policy.yaml")
            queries.record_verdicts(experiment, verdicts.set_index("run_id").reason.to_dict())
            log.info("%s", leaderboard_summary(board, simulated=panel.simulated))
            if chosen:
                winners = {
                    entry.run_id: Winner(
                        entry.run_id,
                        artefacts.stored_forecaster(experiment, entry.run_id),
                        artefacts.stored_study(experiment, entry.train_run),
                    )
                    for entry in entries
                    if entry.run_id in chosen
                }
                backtest = winners[chosen[0]].tested.backtest
                tables["importance"] = pd.DataFrame(backtest.importance, columns=IMPORTANCE_COLUMNS)
                findings = selection_findings(board, _rivals(experiment, board), backtest)
                if not study.drought:
                    findings.append(projection_finding(board, policy))
                log.info("%s", "\n".join(findings))
                run.log_text("\n\n".join(findings), "findings.txt")
                roles = [winners[own] for own in chosen]
                selection = Selection(roles, panel, training.evaluation, board, findings)
                version = selection.version(recorder, run, gate, study)
                run.tag(MODEL_VERSION, str(version.number))
                champion, outcome = challenge(version, policy, gate, study)
                run.tag("aridcast.promotion", outcome)
                log.info("%s", outcome)
            tables = {key: labelled(t, simulated=panel.simulated) for key, t in tables.items()}
            run.log_tables(tables | {"verdicts": verdicts})

    write_tables(tables, out)
    if not chosen:
        # Imported on use, since Matplotlib takes a second to load.
        from aridcast.steps.report import report

        report(name, out=out)
        raise NoModelError(
            f"No network passed the policy '{study.policy}', so nothing was registered or "
            "projected. The leaderboard's 'reason' column says why."
        )
    outlook, *projection = (winner.tested.recipe.name for winner in roles)
    versions = version.number, champion.number if champion else None
    return SelectResult(
        name, outlook, next(iter(projection), None), *versions, run.id, findings, **tables
    )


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
        digest = load_panel(data, artefacts.stored_study(experiment, matching[0].run_id)).digest()
        matching = [training for training in matching if training.data_hash == digest]
    if not matching:
        known = ", ".join(dict.fromkeys(training.evaluation for training in trainings))
        raise InputError(
            f"'{experiment.name}' has no complete evaluation of that id or those data. "
            f"It has: {known}."
        )
    return matching[0]


def _rivals(experiment: Experiment, board: pd.DataFrame) -> dict[str, pd.DataFrame]:
    rows = board[board.selected | board.model.isin(BASELINES)].itertuples()
    return {row.model: artefacts.stored_cv_predictions(experiment, row.run_id) for row in rows}
