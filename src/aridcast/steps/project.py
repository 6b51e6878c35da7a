"""Project the champion under climate scenarios."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from aridcast.data.sources import Data
from aridcast.errors import InputError
from aridcast.models.saved_model import SavedModel
from aridcast.projection.projector import Projector
from aridcast.projection.tables import PROJECTION_TABLES
from aridcast.reporting.out_folder import check_writable, remove_model_tables, write_tables
from aridcast.reporting.projection_summary import projection_findings, projection_overview
from aridcast.steps.model_in_use import ModelInUse
from aridcast.study_files import FilePath, Overrides

log = logging.getLogger(__name__)

PROJECTION_SETTINGS = (
    "scenarios",
    "coordinates",
    "projection",
    "intervals",
    "device",
    "seed",
)


@dataclass(frozen=True, eq=False)
class ProjectResult:
    """Each table is the CSV file of the same name. A model's folder has no version and no run."""

    name: str
    version: int | None
    run_id: str | None
    findings: list[str]
    projection: pd.DataFrame
    drought_risk: pd.DataFrame
    annual: pd.DataFrame
    decades: pd.DataFrame
    projection_summary: pd.DataFrame
    growing_seasons: pd.DataFrame | None = None
    effects: pd.DataFrame | None = None
    scenario_changes: pd.DataFrame | None = None


def project(
    name: FilePath, data: Data = None, *, set: Overrides = None, out: FilePath | None = None
) -> ProjectResult:
    """Roll ``name@champion`` out from the end of its own record, or of ``data``.

    A path, such as ``./model``, is a downloaded version's folder. That needs no MLflow.
    """
    check_writable(out)
    version = run_id = None
    if isinstance(name, os.PathLike) or os.path.dirname(name):
        used = _from_folder(Path(name).expanduser())
        projector = _projector(used, str(name), data, set)
        tables = used.stamped(projector.run(lambda _: None))
        findings = projection_findings(tables, projector.plan)
    else:
        from aridcast.steps.champion import open_champion
        from aridcast.tracking.projection_runs import log_ensemble

        with open_champion(name) as champion:
            projector = _projector(champion, name, data, set)
            recorder = champion.recorder(projector.plan.study, projector.plan.history)
            with recorder.step("project") as run:
                tables = champion.stamped(
                    projector.run(lambda each: log_ensemble(recorder, run, projector.title, each))
                )
                findings = projection_findings(tables, projector.plan)
                run.log_tables(tables)
                run.log_text("\n\n".join(findings), "findings.txt")
        version, run_id = champion.version, run.id
    log.info("\n%s\n\n%s", projection_overview(tables), "\n".join(findings))
    remove_model_tables(PROJECTION_TABLES, out)
    write_tables(tables, out)
    return ProjectResult(str(name), version, run_id, findings, **tables)


def _from_folder(folder: Path) -> ModelInUse:
    for inside in ("", "data/aridcast", "model/data/aridcast"):
        if (folder / inside / "model.json").is_file():
            return ModelInUse(SavedModel.load(folder / inside), folder.absolute().as_uri())
    raise InputError(f"{folder} is not the folder of an aridcast model.")


def _projector(used: ModelInUse, name: str, data: Data, overrides: Overrides) -> Projector:
    model = used.model
    inputs = used.inputs(
        model.projection or model.outlook, data, overrides, "project", PROJECTION_SETTINGS
    )
    projector = Projector.of(model, name, *inputs)
    log.info("\nProjecting %s (%s) to %d.", projector.title, used.uri, inputs[0].projection.end)
    return projector
