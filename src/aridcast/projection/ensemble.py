"""One ensemble: the chains of one region under one scenario. Pure, so any worker can do it."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aridcast.data.months import january
from aridcast.data.panel import Series
from aridcast.data.quality import INDEX_RANGE
from aridcast.errors import NoModelError
from aridcast.features.weather import WeatherYears
from aridcast.models.forecaster import Forecaster
from aridcast.projection.analyses import drought_risk, monthly_band
from aridcast.projection.scenarios import apply_scenario
from aridcast.projection.years import yearly_figures
from aridcast.settings import Scenario, Study

# On a CPU, a batch that fits the cache is fastest.
CHAINS_A_BATCH = {"cpu": 100, "gpu": 5000}


@dataclass(frozen=True, eq=False)
class Ensemble:
    forecaster: Forecaster
    region: str
    history: Series
    weather: WeatherYears
    scenario: Scenario
    ramp_start: int
    drought_threshold: float
    study: Study


@dataclass(frozen=True, eq=False)
class EnsembleResult:
    region: str
    scenario: Scenario
    monthly: pd.DataFrame
    annual: pd.DataFrame
    drought_risk: pd.DataFrame
    device: str
    started: float
    ended: float


def device_in_use() -> str:
    # Imported on use so that the parent process, which plans ensembles, never loads Keras.
    from aridcast.models.runner import backend

    return str(backend.device_name())


def run_ensemble(ensemble: Ensemble) -> EnsembleResult:
    device, started = device_in_use(), time.time()
    chains, size = range(ensemble.study.projection.chains), CHAINS_A_BATCH[device]
    paths = np.concatenate([_paths(ensemble, chains[i : i + size]) for i in chains[::size]])
    start = ensemble.history.end
    monthly = monthly_band(paths, start, ensemble.study.intervals)
    if not monthly["mean"].between(*INDEX_RANGE).all():
        raise NoModelError(
            f"{ensemble.forecaster.recipe.name} cannot project {ensemble.region}: fed its own "
            f"output under '{ensemble.scenario.name}', it leaves the index's range."
        )
    return EnsembleResult(
        ensemble.region,
        ensemble.scenario,
        monthly,
        yearly_figures(monthly["mean"].to_numpy(), start),
        drought_risk(paths, start, ensemble.drought_threshold),
        device,
        started,
        time.time(),
    )


def _paths(ensemble: Ensemble, chains: range) -> np.ndarray:
    from aridcast.models.rollout import roll_out

    study = ensemble.study
    months = np.arange(ensemble.history.end, january(study.projection.end + 1))
    weather = ensemble.weather.draw(months, chains, study.seed)
    return roll_out(
        ensemble.forecaster,
        ensemble.region,
        ensemble.history,
        apply_scenario(ensemble.scenario, weather, study.drivers, months, ensemble.ramp_start),
        chains=chains,
        seed=study.seed,
        add_errors=study.intervals == "ninety_percent",
    )
