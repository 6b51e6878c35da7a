import json
from collections import Counter

import mlflow
import pandas as pd
import pytest
from helpers import ODD_REGIONS, QUICK, panel_of, runs_of, small_record

import aridcast

INTERFACE = {
    "leaderboard": "model cv_rmse cv_r2 cv_skill stable selected test_rmse test_r2",
    "test_predictions": "date region model observed predicted lower upper",
    "projection": "date region scenario mean lower upper",
    "drought_risk": "year region scenario probability",
}


@pytest.mark.parametrize(("name", "columns"), INTERFACE.items())
def test_files_have_the_promised_columns_and_no_gaps(finished, name, columns):
    table = pd.read_csv(finished.folder / "out" / f"{name}.csv", dtype=str)
    assert list(table)[: len(columns.split())] == columns.split()
    assert table.notna().all(axis=None)
    assert "date" not in table or table.date.str.fullmatch(r"\d{4}-\d\d-01").all()


def test_leaderboard_scores_are_those_of_the_written_predictions(finished):
    selected = finished.result.selected
    predictions = selected.test_predictions
    assert set(predictions.region) == set(ODD_REGIONS.values())
    squared = (predictions.predicted - predictions.observed) ** 2
    rmse = squared.groupby([predictions.model, predictions.region]).mean() ** 0.5
    board = selected.leaderboard.set_index("model")
    assert set(board.index) == {"cnn", "lstm", "climatology", "damped_persistence"}
    assert rmse.groupby("model").mean().to_dict() == pytest.approx(board.test_rmse.to_dict())
    skill = 1 - board.cv_rmse / board.cv_rmse["climatology"]
    assert board.cv_skill.tolist() == pytest.approx(skill.tolist())


def test_every_fit_fold_and_ensemble_is_a_nested_run_with_its_provenance(finished):
    runs = runs_of(finished.client, "s")
    kinds = {run.info.run_id: run.data.tags["aridcast.kind"] for run in runs}
    nesting = Counter(
        (kinds.get(run.data.tags.get("mlflow.parentRunId")), kinds[run.info.run_id]) for run in runs
    )
    assert nesting == {
        (None, "train"): 1,
        (None, "candidate"): 4,
        ("candidate", "fit"): 4,
        ("candidate", "cv_fold"): 12,
        (None, "select"): 1,
        (None, "project"): 1,
        ("project", "ensemble"): 6,
    }
    digest = panel_of(small_record()).digest()
    for run in runs:
        assert run.info.status == "FINISHED"
        assert run.data.tags["aridcast.data_hash"] == digest
        assert run.data.tags["mlflow.source.git.commit"]
        assert json.loads(run.data.tags["aridcast.versions"])["mlflow"] == mlflow.__version__
        assert (run.data.params["seed"], run.data.params["training.epochs"]) == ("42", "4")
        assert finished.client.list_artifacts(run.info.run_id)


def test_loss_curves_are_metric_history(finished):
    fit = runs_of(finished.client, "s", "fit")[0]
    history = finished.client.get_metric_history(fit.info.run_id, "val_loss")
    assert sorted(point.step for point in history) == [1, 2, 3, 4]
    assert min(history, key=lambda point: point.value).step == fit.data.metrics["best_epoch"]


def test_scenarios_share_their_draws_so_no_change_gives_exactly_zero(finished):
    projection = finished.result.projected.projection
    assert len(projection) == 2 * 3 * 7 * 12
    assert (projection.lower < projection.upper).all()
    assert (projection.delta[projection.scenario == "same"] == 0).all()
    assert (
        projection.delta[(projection.scenario == "-dry") & (projection.date > "2026")] != 0
    ).all()


def test_project_continues_from_newer_data(finished, tmp_path, monkeypatch):
    uri = f"sqlite:///{finished.folder}/mlflow.db"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    record = small_record().query("region == '=1+1'")
    newer = pd.concat([record, record[:5].assign(date=record.date + pd.DateOffset(years=9))])
    result = aridcast.project("s", newer, set={"scenarios": [], "device": "cpu"})
    # Leave the shared store as it was.
    for run in runs_of(finished.client, "s")[:2]:
        finished.client.delete_run(run.info.run_id)
    assert result.projection.date.min() == pd.Timestamp("2025-06-01")
    assert result.drought_risk.year.tolist() == list(range(2026, 2032))


def test_champion_loads_as_a_pyfunc_and_repeats_the_tested_predictions(finished, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{finished.folder}/mlflow.db")
    model = mlflow.pyfunc.load_model("models:/s@champion")
    record, selected = small_record(), finished.result.selected
    forecast = model.predict(record[record.date.between("2022-04", "2024-03")])
    tested = selected.test_predictions
    tested = tested[(tested.model == selected.model) & (tested.date == "2024-04-01")]
    assert forecast.date.tolist() == tested.date.tolist()
    assert forecast["mean"].tolist() == pytest.approx(tested.predicted.tolist(), abs=1e-6)

    with pytest.raises(aridcast.InputError, match="not trained on 'Erbil'"):
        model.predict(record.replace({"region": {"=1+1": "Erbil"}}))
    with pytest.raises(aridcast.InputError, match="needs the last 24"):
        model.predict(record[record.date >= "2024"])


def test_uneven_records_without_drivers_are_projected_each_from_its_own_end():
    record = small_record()[["date", "region", "evi"]]
    record = record[(record.region != "=1+1") | record.date.between("2017-05", "2022-09")]
    settings = QUICK | {"architectures": ["cnn"], "drivers": [], "network.pooled": True}
    result = aridcast.run("vegetation", record, set=settings, name="s")
    starts = result.projected.projection.groupby("region").date.min()
    assert starts.tolist() == [pd.Timestamp("2022-10"), pd.Timestamp("2025-01")]
    assert "=1+1" not in set(result.selected.test_predictions.region)
    assert result.projected.projection["mean"].between(0, 1).all()
