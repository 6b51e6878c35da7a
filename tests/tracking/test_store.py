import shutil

import pytest
from helpers import panel_of, runs_of, small_record, study

from aridcast import InputError
from aridcast.tracking.runs import Recorder
from aridcast.tracking.store import open_experiment

PANEL = panel_of(small_record())


@pytest.mark.parametrize(
    "other", [panel_of(None), panel_of(small_record().rename(columns={"evi": "ndvi"}))]
)
def test_a_name_keeps_its_target_and_never_mixes_in_simulated_data(finished, monkeypatch, other):
    monkeypatch.chdir(finished.folder)
    with pytest.raises(InputError, match="observed EVI"), open_experiment("s", create_for=other):
        pass


def test_copied_store_never_writes_to_the_old_place(finished, tmp_path):
    shutil.copy(finished.folder / "mlflow.db", tmp_path)
    with pytest.raises(InputError, match="moved or copied from"), open_experiment("s"):
        pass


def test_artefacts_lie_beside_the_database_and_broken_runs_are_closed(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///a store/runs.db")
    regions = [f"region {number}" for number in range(700)]
    with open_experiment("s", create_for=PANEL) as experiment:
        recorder = Recorder(experiment, study(regions=regions), PANEL, {})
        for error in (KeyboardInterrupt, ValueError):
            with pytest.raises(error), recorder.step("train"):
                raise error

    failed, killed = runs_of(experiment.client, "s")
    assert (failed.info.status, killed.info.status) == ("FAILED", "KILLED")
    assert failed.data.params["regions"] == "see study.yaml"
    stored = tmp_path / "a store" / "mlruns" / "s" / failed.info.run_id / "artifacts" / "study.yaml"
    assert list(study(stored).regions) == regions


def test_store_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///file/runs.db")
    with pytest.raises(InputError, match="Cannot write"), open_experiment("s", create_for=PANEL):
        pass
