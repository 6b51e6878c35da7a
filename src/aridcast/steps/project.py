"""Project the champion under climate scenarios."""

import logging
from dataclasses import dataclass

import pandas as pd

from aridcast.data.sources import Data
from aridcast.errors import NoModelError
from aridcast.models.forecaster import Forecaster
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.tables import projection_tables
from aridcast.report.out_folder import check_writable, write_tables
from aridcast.report.summaries import projection_summary
from aridcast.steps.champion import Champion, open_champion
from aridcast.study_files import FilePath, Overrides
from aridcast.tracking.projection_runs import log_ensemble

log = logging.getLogger(__name__)

PROJECTION_SETTINGS = ("scenarios", "projection", "intervals", "device", "seed", "jobs")
PROJECTION_TABLES = ("projection", "drought_risk", "annual", "decades", "projection_summary")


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
    with open_champion(name) as champion:
        network = champion.model.projection
        if champion.model.study.get("drought"):
            raise NoModelError(
                "Drought studies cannot be projected under scenarios yet. `aridcast spei --fit` "
                "puts scenario weather of your own on a historical calibration."
                if champion.model.history.index_fit
                else f"'{name}' was trained on SPEI alone, so there is no weather for a scenario "
                "to change. `aridcast forecast` shows how far ahead it has skill."
            )
        if network is None:
            raise NoModelError(
                f"Version {champion.version} of '{name}' has no projection model: no network was "
                "both stable and able to follow the weather of held-out years. See the "
                "leaderboard's hindcast columns."
            )
        inputs = champion.inputs(network, data, set, "project", PROJECTION_SETTINGS)
        return _project(champion, network, ProjectionPlan.of(*inputs), out)


def _project(
    champion: Champion, network: Forecaster, plan: ProjectionPlan, out: FilePath | None
) -> ProjectResult:
    model, end = network.recipe.name, plan.study.projection.end
    log.info("\nProjecting %s (version %d) to %d.", model, champion.version, end)
    recorder = champion.recorder(plan.study, plan.history)
    results = []
    with recorder.step("project") as run, plan.ensembles(network) as ensembles:
        for result in ensembles:
            log_ensemble(recorder, run, model, result, plan.observed)
            results.append(result)
            log.info("[%d/%d] %s, %s", len(results), plan.size, result.region, result.scenario.name)
        tables = champion.stamped(projection_tables(results, plan.observed))
        run.log_tables(tables)
    log.info("%s", projection_summary(tables, plan.study, network.backtest.hindcast))
    write_tables(tables, out)
    return ProjectResult(champion.experiment.name, champion.version, run.id, **tables)
