import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from helpers import ODD_REGIONS, QUICK, launch, panel_of, runs_of, shuffled, small_record, study

import aridcast
from aridcast.models.saved_model import SavedModel

INTERFACE = {
    "leaderboard": "model cv_rmse cv_r2 cv_skill stable selected test_rmse test_r2",
    "test_predictions": "date region model observed predicted lower upper",
    "forecast": "date region lead mean lower upper",
    "projection": "date region scenario mean lower upper",
    "drought_risk": "year region scenario probability",
}


def registered(client):
    source = client.get_model_version_by_alias("s", "champion").source
    return SavedModel.load(Path(mlflow.artifacts.download_artifacts(source), "data", "aridcast"))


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
    assert set(board.index) == {
        *("climatology", "same_month_last_year", "damped_persistence", "ridge", "gaussian_process"),
        *("cnn", "lstm", "network_blend", "blend"),
    }
    assert rmse.groupby("model").mean().to_dict() == pytest.approx(board.test_rmse.to_dict())
    skill = 1 - board.cv_rmse / board.cv_rmse["climatology"]
    assert board.cv_skill.tolist() == pytest.approx(skill.tolist())


def test_every_fit_fold_and_ensemble_is_a_nested_run_with_its_provenance(finished):
    runs, model = runs_of(finished.client, "s"), registered(finished.client)
    kinds = {run.info.run_id: run.data.tags["aridcast.kind"] for run in runs}
    nesting = Counter(
        (kinds.get(run.data.tags.get("mlflow.parentRunId")), kinds[run.info.run_id]) for run in runs
    )
    assert nesting == {
        (None, "train"): 1,
        (None, "candidate"): 11,
        ("candidate", "fit"): 2 * 2,
        ("candidate", "cv_fold"): 2 * 2 * 3,
        (None, "select"): 1,
        ("select", "refit"): len({*model.outlook.members, *model.projection.members}),
        (None, "forecast"): 1,
        (None, "project"): 1,
        (None, "report"): 1,
        ("project", "ensemble"): 6,
    }
    digest = panel_of(small_record()).digest()
    for run in runs:
        assert run.info.status == "FINISHED"
        assert run.data.tags["aridcast.data_hash"] == digest
        assert run.data.tags["mlflow.source.git.commit"]
        assert json.loads(run.data.tags["aridcast.versions"])["mlflow"] == mlflow.__version__
        assert run.data.params["training.epochs"] == "4"
        assert finished.client.list_artifacts(run.info.run_id) or kinds[run.info.run_id] == "refit"
    assert {r.data.params["device_used"] for r in runs_of(finished.client, "s", "ensemble")} == {
        "cpu"
    }
    assert {run.data.params["seed"] for run in runs_of(finished.client, "s", "fit")} == {"42", "43"}


def test_blends_are_the_stated_means_of_their_members(finished):
    predictions = finished.result.selected.test_predictions
    by_model = predictions.pivot(index=["region", "date"], columns="model", values="predicted")
    networks = (by_model.cnn + by_model.lstm) / 2
    assert by_model.network_blend.tolist() == pytest.approx(networks.tolist())
    share = study().ensembles.ridge_share
    blend = (1 - share) * networks + share * by_model.ridge
    assert by_model.blend.tolist() == pytest.approx(blend.tolist())
    members = finished.result.selected.leaderboard.set_index("model").members
    assert members[["ridge", "cnn", "network_blend", "blend"]].tolist() == [1, 2, 4, 5]


def test_registered_models_are_refitted_on_the_whole_record(finished):
    model = registered(finished.client)
    fits = (
        fit
        for role in (model.outlook, model.projection)
        for fitted in role.members.values()
        for fit in fitted.regions.values()
    )
    assert {fit.transform.fit_end for fit in fits} == {model.history.span.stop}


def test_intervals_and_skill_are_logged_by_lead(finished):
    board = finished.result.selected.leaderboard.set_index("model")
    for metric in ("cv_rmse", "cv_coverage", "cv_width", "cv_crps", "test_coverage"):
        history = finished.client.get_metric_history(board.run_id["ridge"], f"by_lead/{metric}")
        assert sorted(point.step for point in history) == list(range(1, 13))
    tested = finished.result.selected.test_predictions
    covered = tested.observed.between(tested.lower, tested.upper).groupby(tested.model).mean()
    assert covered.to_dict() == pytest.approx(board.test_coverage.to_dict())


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


def test_project_continues_from_newer_data(finished_store):
    record = small_record().query("region == '=1+1'")
    newer = pd.concat([record, record[:5].assign(date=record.date + pd.DateOffset(years=9))])
    result = aridcast.project("s", newer, set={"scenarios": [], "device": "cpu"})
    assert result.projection.date.min() == pd.Timestamp("2025-06-01")
    assert result.drought_risk.year.tolist() == list(range(2026, 2032))
    assert "In 2026-2031, under today&#39;s climate" in aridcast.report("s").html


def test_a_downloaded_folder_projects_on_jax_without_mlflow_or_tensorflow(finished, tmp_path):
    source = finished.client.get_model_version_by_alias("s", "champion").source
    mlflow.artifacts.download_artifacts(source, dst_path="downloaded")
    code = "import sys; sys.modules.update(mlflow=None, tensorflow=None); import aridcast.__main__"
    launch(
        sys.executable,
        "-c",
        code,
        "project",
        "./downloaded",
        "--set=jobs=1",
        cwd=tmp_path,
        KERAS_BACKEND="jax",
    )
    tables = (
        pd.read_csv(folder / "out" / "projection.csv") for folder in (tmp_path, finished.folder)
    )
    pd.testing.assert_frame_equal(*(t[["mean", "lower", "upper"]] for t in tables), atol=1e-5)


def test_champion_loads_as_a_pyfunc_and_gives_the_forecast(finished_store):
    model, record = mlflow.pyfunc.load_model("models:/s@champion"), small_record()
    forecast = finished_store.result.forecast.forecast.drop(columns="model_uri")
    pd.testing.assert_frame_equal(model.predict(record[record.date >= "2024"]), forecast, atol=1e-5)
    assert model.predict(model.input_example, {"horizon": 2}).lead.tolist() == [1, 2]

    with pytest.raises(aridcast.InputError, match="not trained on 'Erbil'"):
        model.predict(record.replace({"region": {"=1+1": "Erbil"}}))
    with pytest.raises(aridcast.InputError, match="needs the last 12"):
        model.predict(record[record.date >= "2024-02"])


@pytest.mark.integration
def test_uneven_records_without_drivers_are_projected_each_from_its_own_end():
    record = small_record()[["date", "region", "evi"]]
    record = record[(record.region != "=1+1") | record.date.between("2017-05", "2022-09")]
    settings = QUICK | {"architectures": ["cnn"], "drivers": [], "network.pooled": False}
    result = aridcast.run("vegetation", record, set=settings, name="s")
    starts = result.projected.projection.groupby("region").date.min()
    assert starts.tolist() == [pd.Timestamp("2022-10"), pd.Timestamp("2025-01")]
    assert result.forecast.forecast.groupby("region").date.min().tolist() == starts.tolist()
    assert "=1+1" not in set(result.selected.test_predictions.region)
    assert result.projected.projection["mean"].between(0, 1).all()


@pytest.mark.integration
def test_without_skill_climatology_is_the_champion_and_nothing_is_projected(finished, caplog):
    shutil.copytree(finished.folder / "out", "out")
    Path("out/annual.csv").write_text("the user's own")
    record = shuffled(small_record(), ["evi"], seed=0)
    settings = QUICK | {"architectures": ["cnn"], "policy": "default"}
    with caplog.at_level("INFO", "aridcast"):
        result = aridcast.run("vegetation", record, set=settings, name="s", out="out")

    assert (result.selected.model, result.projected) == ("climatology", None)
    assert caplog.text.count("The record shows no skill") == 2
    means = record.groupby(["region", record.date.dt.month]).evi.mean()
    assert result.forecast.forecast["mean"].tolist() == pytest.approx(means.tolist(), abs=1e-6)
    assert result.forecast.forecast.below_normal.between(0.25, 0.4).all()
    assert not Path("out/projection.csv").exists()
    assert Path("out/annual.csv").exists()
    with pytest.raises(aridcast.NoModelError, match="has no projection model"):
        aridcast.project("s")
