"""Project the champion under climate scenarios."""

import logging
from dataclasses import dataclass

import pandas as pd

from aridcast.data.sources import Data, is_given, load_recent
from aridcast.errors import NoModelError
from aridcast.models.saved_model import SavedModel
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.tables import projection_tables
from aridcast.report.summaries import projection_summary
from aridcast.report.tables import check_writable, labelled, write_tables
from aridcast.settings import Study
from aridcast.study_files import FilePath, Overrides, amend_study
from aridcast.tracking.projection_runs import log_ensemble
from aridcast.tracking.registry import load_champion
from aridcast.tracking.runs import Recorder
from aridcast.tracking.store import Experiment, UnknownNameError, open_experiment

log = logging.getLogger(__name__)

PROJECTION_SETTINGS = ("scenarios", "projection", "intervals", "device", "seed", "jobs")
READING_SETTINGS = ("columns", "encoding", "regions")


@dataclass(frozen=True, eq=False)
class ProjectResult:
    """Each table is the CSV file of the same name."""

    name: str
    version: int
    run_id: str
    projection: pd.DataFrame
    drought_risk: pd.DataFrame
    annual: pd.DataFrame
    decades: pd.DataFrame
    projection_summary: pd.DataFrame


def project(
    name: str, data: Data = None, *, set: Overrides = None, out: FilePath | None = None
) -> ProjectResult:
    """Roll ``name@champion`` out from the end of its own record, or of ``data``."""
    check_writable(out)
    try:
        with open_experiment(name) as experiment:
            model, version = load_champion(experiment)
            return _project(experiment, model, version, _plan(model, data, set), out)
    except UnknownNameError as error:
        raise NoModelError(str(error)) from None


def _plan(model: SavedModel, data: Data, overrides: Overrides) -> ProjectionPlan:
    free = PROJECTION_SETTINGS + (READING_SETTINGS if is_given(data) else ())
    study = amend_study(Study(**model.study), overrides, "project", free)
    history = load_recent(data, study, model.history) if is_given(data) else model.history
    return ProjectionPlan.of(study, history)


def _project(
    experiment: Experiment,
    model: SavedModel,
    version: int,
    plan: ProjectionPlan,
    out: FilePath | None,
) -> ProjectResult:
    architecture = model.projection.recipe.model
    log.info(
        "\nProjecting %s (version %d) to %d.", architecture, version, plan.study.projection.end
    )
    uri = f"models:/{experiment.name}/{version}"
    recorder = Recorder(experiment, plan.study, plan.history, {"aridcast.model_uri": uri})
    results = []
    with recorder.step("project") as run, plan.ensembles(model.projection) as ensembles:
        for result in ensembles:
            log_ensemble(recorder, run, architecture, result, plan.observed)
            results.append(result)
            log.info("[%d/%d] %s, %s", len(results), plan.size, result.region, result.scenario.name)
        tables = {
            name: labelled(table.assign(model_uri=uri), simulated=plan.history.simulated)
            for name, table in projection_tables(results, plan.observed).items()
        }
        run.log_tables(tables)
    log.info("%s", projection_summary(tables, plan.study))
    write_tables(tables, out)
    return ProjectResult(experiment.name, version, run.id, **tables)
