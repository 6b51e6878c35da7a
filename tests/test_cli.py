import sys

import pytest
from helpers import launch, small_record
from typer.testing import CliRunner

from aridcast.cli import app


@pytest.fixture
def files(tmp_path):
    record = small_record()
    record.to_csv("good.csv", index=False)
    record.drop(columns="temperature").to_csv("no-temperature.csv", index=False)
    record.drop(columns="region").to_csv("no-region.csv", index=False)
    record[record.date >= "2021"].to_csv("short.csv", index=False)
    return set(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("run vegetation --data absent.csv", 2, "Cannot read absent.csv"),
        ("run vegetation --data no-temperature.csv", 2, "No temperature column"),
        ("run vegetation --data no-region.csv", 2, "columns.region"),
        ("run vegetation --data short.csv", 2, "too short"),
        ("train vegetation-paper --data short.csv", 2, "too short"),
        ("run vegetation --set epoch=3", 2, "Unknown setting 'epoch'"),
        ("run vegetation --set architectures=[BiLSTM]", 2, "Did you mean 'bilstm'"),
        ("run vegetation --set policy=absent", 2, "No policy"),
        ("run vegetation --set projection.end=2024", 2, "projection.end"),
        ("run vegetation --set drivers=[] --set scenarios=paper", 2, "not one of the model's"),
        ("run vegetation --set scenarios=ssp", 2, "No scenarios at"),
        ("project ./absent", 2, "not the folder of an aridcast model"),
        ("run vegetation --name a/b", 2, "got 'a/b'"),
        ("run vegetation --out good.csv/out", 2, "not a writable folder"),
        ("run vegitation", 2, "No study 'vegitation'"),
        ("select absent", 2, "no MLflow store"),
        ("project absent", 3, "no MLflow store"),
        ("registry rollback absent", 2, "no MLflow store"),
        ("registry promote absent 1 --force", 2, "needs a --reason"),
        ("forecast absent", 3, "no MLflow store"),
        ("run vegetation --set horizon=13", 2, "horizon"),
        ("tune vegetation --trials 0", 2, "above zero"),
    ],
)
def test_bad_input_gives_a_short_message_and_creates_nothing(
    files, tmp_path, arguments, status, message
):
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == status
    assert message in result.stderr
    assert len(result.stderr) < 400
    assert set(tmp_path.iterdir()) == files


def test_help_imports_no_heavy_library(tmp_path):
    log = launch(
        sys.executable, "-X", "importtime", "-m", "aridcast", "--help", cwd=tmp_path
    ).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"tensorflow", "keras", "mlflow", "pandas"}


@pytest.mark.parametrize(("chosen", "disabled"), [(None, True), ("false", False)])
def test_telemetry_is_off_unless_turned_on(tmp_path, monkeypatch, chosen, disabled):
    monkeypatch.delenv("MLFLOW_DISABLE_TELEMETRY")
    if chosen:
        monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", chosen)
    # MLflow is not imported: with telemetry on, it would call home.
    code = "import aridcast, os; print(os.environ['MLFLOW_DISABLE_TELEMETRY'] == 'true')"
    assert launch(sys.executable, "-c", code, cwd=tmp_path).stdout.strip() == str(disabled)
