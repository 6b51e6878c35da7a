"""Selection on a real store. Candidates are real fits, logged with the CV score a test needs."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, client_in, fitted_here, plan_of, randomised, runs_of, small_record

import aridcast
from aridcast.tracking import search
from aridcast.tracking.runs import EVALUATION, Recorder
from aridcast.tracking.store import open_experiment
from aridcast.tracking.training_runs import PANEL_FILE, log_candidate

pytestmark = pytest.mark.integration

PLAN = plan_of(small_record(), "vegetation-paper", policy="vegetation-paper", network__pooled=True)


@pytest.fixture(scope="module")
def log_training():
    fitted = {model: fitted_here(PLAN, model) for model in ("climatology", "cnn", "lstm")}

    def log(evaluation="a", **cv_r2):
        with open_experiment("s", create_for=PLAN.panel) as experiment:
            recorder = Recorder(experiment, PLAN.study, PLAN.panel, {EVALUATION: evaluation})
            with recorder.step("train") as run:
                with run.artefacts() as folder:
                    PLAN.panel.save(folder / PANEL_FILE)
                for model, r2 in cv_r2.items():
                    candidate = fitted[model]
                    candidate.summary.update(cv_r2=r2, cv_r2_worst_region=r2)
                    log_candidate(recorder, run, candidate)
        return run.id

    return log


def champion(client):
    return client.get_model_version_by_alias("s", "champion")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda client, run, fold: client.set_terminated(run, "FAILED"), "FAILED"),
        (lambda client, run, fold: client.update_run(run, "RUNNING"), "RUNNING"),
        (lambda client, run, fold: client.set_terminated(fold, "FAILED"), "3 of its 4 fits"),
        (lambda client, run, fold: client.delete_run(fold), "3 of its 4 fits"),
    ],
)
def test_failed_and_incomplete_candidates_are_ignored(log_training, tmp_path, damage, reason):
    log_training(cnn=0.6, lstm=0.9)
    client = client_in(tmp_path)
    best, fold = (
        next(r.info.run_id for r in runs_of(client, "s", kind) if r.data.params["model"] == "lstm")
        for kind in ("candidate", "cv_fold")
    )
    damage(client, best, fold)
    assert aridcast.select("s").leaderboard.model.tolist() == ["cnn"]
    assert reason in client.get_run(best).data.tags["aridcast.verdict"]


def test_newest_complete_evaluation_is_taken_unless_another_is_named(log_training, tmp_path):
    log_training("old", lstm=0.9)
    log_training("new", cnn=0.6)
    client_in(tmp_path).set_terminated(log_training("interrupted", lstm=0.95), "KILLED")
    client_in(tmp_path).set_terminated(log_training("new", lstm=0.99), "KILLED")
    assert aridcast.select("s").leaderboard.model.tolist() == ["cnn"]
    assert aridcast.select("s", evaluation="old").model == "lstm"
    assert aridcast.select("s", small_record()).model == "cnn"
    with pytest.raises(aridcast.InputError, match="It has: new, old"):
        aridcast.select("s", small_record()[1:])


def test_trainings_of_one_evaluation_compete_and_a_repeat_supersedes(log_training, monkeypatch):
    monkeypatch.setattr(search, "PAGE_SIZE", 4)
    log_training(cnn=0.7, lstm=0.9)
    log_training(lstm=0.6)
    board = aridcast.select("s").leaderboard
    assert board[["model", "cv_r2"]].to_numpy().tolist() == [["cnn", 0.7], ["lstm", 0.6]]


def test_selecting_again_adds_no_version_and_no_winner_leaves_the_champion(log_training, tmp_path):
    log_training(cnn=0.7)
    assert [aridcast.select("s").version for _ in range(2)] == [1, 1]

    log_training("b", cnn=0.4, climatology=0.9)
    with pytest.raises(aridcast.NoModelError, match="No network passed"):
        aridcast.select("s", out="out")
    assert "None of the 2 models passed" in Path("out/report.html").read_text("utf-8")
    assert pd.read_csv("out/leaderboard.csv").selected.tolist() == [False, False]
    assert champion(client_in(tmp_path)).version == 1

    assert aridcast.select("s", set={"policy": QUICK["policy"]}).version == 2
    assert champion(client_in(tmp_path)).version == 2


def test_a_worse_model_stays_the_challenger_and_a_withdrawn_one_is_left_alone(
    log_training, tmp_path
):
    log_training(lstm=0.8)
    aridcast.select("s")
    log_training(lstm=0.1, cnn=0.7)
    selected = aridcast.select("s")
    assert (selected.version, selected.champion) == (2, 1)
    assert aridcast.show("s").versions.status.tolist() == ["champion", "challenger"]
    with pytest.raises(aridcast.NoModelError, match=r"0\.7000, against 0\.8000"):
        aridcast.promote("s", 2)
    with pytest.raises(aridcast.InputError, match="needs a --reason"):
        aridcast.promote("s", 2, force=True)

    client_in(tmp_path).set_registered_model_alias("s", "champion", "2")
    log_training(lstm=0.8)
    assert aridcast.select("s").champion == 2
    assert aridcast.rollback("s").to_version == 1
    assert aridcast.history("s").action.tolist() == ["promote", "by hand", "rollback"]


def test_force_does_not_pass_a_version_that_is_damaged(log_training, tmp_path):
    log_training(cnn=0.7)
    client, weights = client_in(tmp_path), "data/aridcast/outlook/member-0/network-0.npz"
    aridcast.select("s")
    client.delete_registered_model_alias("s", "champion")
    path = Path(client.get_model_version("s", "1").source.removeprefix("file://"), weights)
    np.savez(path, *randomised(list(np.load(path).values())))
    with pytest.raises(aridcast.NoModelError, match="does not reproduce"):
        aridcast.promote("s", 1, force=True, reason="anyway")
    path.write_text("cut short")
    with pytest.raises(aridcast.NoModelError, match="does not load"):
        aridcast.rollback("s")
    assert aridcast.list_models().champion.isna().all()
    assert aridcast.select("s").champion == 2


def test_the_best_is_found_behind_two_thousand_newer_runs(log_training, tmp_path):
    log_training(lstm=0.9)
    client = client_in(tmp_path)
    experiment = client.get_experiment_by_name("s").experiment_id
    for _ in range(2100):
        client.create_run(experiment, tags={EVALUATION: "a", "aridcast.kind": "cv_fold"})
    log_training(cnn=0.7)
    assert aridcast.select("s").leaderboard.model.tolist() == ["lstm", "cnn"]


def test_project_without_a_champion_has_none_to_load(log_training):
    log_training(cnn=0.7)
    with pytest.raises(aridcast.NoModelError, match="no champion"):
        aridcast.project("s")


def test_without_a_refit_the_registered_model_repeats_the_tested_predictions(log_training):
    log_training(lstm=0.7)
    tested = aridcast.select("s").test_predictions
    tested = tested[tested.date == "2024-04-01"]
    record = small_record()
    forecast = aridcast.forecast("s", record[record.date.between("2022-04", "2024-03")]).forecast
    columns = ["date", "region", "lower", "upper"]
    pd.testing.assert_frame_equal(
        *(table[columns].reset_index(drop=True) for table in (forecast.query("lead == 1"), tested)),
        check_dtype=False,
        atol=1e-6,
    )
