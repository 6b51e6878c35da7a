"""Forecast the coming months with the champion."""

import logging
from dataclasses import dataclass

import pandas as pd

from aridcast.data.sources import Data
from aridcast.errors import NoModelError
from aridcast.executor import CPU_TENSORFLOW, load_module, workers
from aridcast.outlook.rain_outlook import RainChances, RainOutlook
from aridcast.reporting.out_folder import check_writable, remove_model_tables, write_tables
from aridcast.reporting.tables import target_table
from aridcast.study_files import FilePath, Overrides

log = logging.getLogger(__name__)

RECENT_MONTHS = 24
FORECAST_SETTINGS = ("horizon", "intervals")
FORECAST_TABLES = ("forecast", "status", "forecast_skill", "seasons")


@dataclass(frozen=True, eq=False)
class ForecastResult:
    """Each table is the CSV file of the same name. A drought study has no ``seasons``."""

    name: str
    version: int
    run_id: str
    forecast: pd.DataFrame
    status: pd.DataFrame
    forecast_skill: pd.DataFrame
    seasons: pd.DataFrame | None = None


def forecast(
    name: str,
    data: Data = None,
    *,
    set: Overrides = None,
    rain_outlook: RainChances = None,
    rain_months: int = 3,
    out: FilePath | None = None,
) -> ForecastResult:
    """Forecast with ``name@champion`` from the end of its own record, or of ``data``.

    ``rain_outlook`` holds the chances of below, near and above normal rain over the first
    ``rain_months``, as in ``(50, 30, 20)``, or a mapping from regions to such chances.
    """
    check_writable(out)
    with workers(1, CPU_TENSORFLOW) as pool:
        # Loading Keras is most of the wait, so it starts before MLflow and SciPy are imported.
        pool.submit(load_module, "aridcast.models.runner")
        from aridcast.models.prediction import predict
        from aridcast.outlook.plan import make_outlook
        from aridcast.reporting.forecast_summary import forecast_summary
        from aridcast.steps.champion import open_champion

        with open_champion(name) as champion:
            model, record = champion.model.outlook, champion.model.history
            if not model.backtest.by_lead:
                raise NoModelError(
                    f"Version {champion.version} of '{name}' was trained by aridcast 0.1, without "
                    "the backtest that a forecast needs. Run its study again."
                )
            study, recent = champion.inputs(model, data, set, "forecast", FORECAST_SETTINGS)
            rain = RainOutlook.of(rain_outlook, rain_months, recent)
            log.info("\nForecasting with %s (version %d).", model.recipe.name, champion.version)

            # A linear model does not wait for the worker.
            remote = any(member.is_network for member in model.members)
            run_chains = (
                (lambda *given: pool.submit(predict, *given).result()) if remote else predict
            )
            tables = champion.stamped(make_outlook(model, record, recent, rain, study, run_chains))
            with champion.recorder(study, recent).step("forecast") as run:
                last_months = target_table(recent).groupby("region").tail(RECENT_MONTHS)
                run.log_tables(tables | {"recent_months": last_months})
                if rain.chances:
                    chances = {region: own.tolist() for region, own in rain.chances.items()}
                    run.log_yaml({"months": rain.months, "chances": chances}, "rain_outlook.yaml")
    log.info("%s", forecast_summary(tables, model.recipe.name, tilted=bool(rain.chances)))
    remove_model_tables(FORECAST_TABLES, out)
    write_tables(tables, out)
    return ForecastResult(name, champion.version, run.id, **tables)
