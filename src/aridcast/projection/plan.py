"""The ensembles of a projection, and their spread over worker processes."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Self

from aridcast.data.months import january, month_label
from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.executor import worker_count, workers
from aridcast.features.weather import WeatherYears, average_weather, observed_weather
from aridcast.models.forecaster import Forecaster
from aridcast.projection.ensemble import Ensemble, EnsembleResult, device_in_use, run_ensemble
from aridcast.projection.observed import Observed
from aridcast.projection.scenarios import check_scenario
from aridcast.settings import BASELINE, Scenario, Study


@dataclass(frozen=True, eq=False)
class ProjectionPlan:
    study: Study
    history: Panel
    observed: Observed
    weather: dict[str, WeatherYears]

    @classmethod
    def of(cls, study: Study, history: Panel) -> Self:
        """Checks all that can be checked without a model."""
        if january(study.projection.end) < history.span.stop:
            raise InputError(
                "projection.end must leave a whole year after the record, which ends in "
                f"{month_label(history.span[-1])}; got {study.projection.end}."
            )
        for scenario in study.scenarios:
            check_scenario(scenario, history.drivers, history.span.stop)
        observed = Observed.of(
            history,
            study.projection.drought_year,
            interpolate_drivers=study.quality.interpolate_drivers,
        )
        if study.device == "gpu":
            with _rollout_workers(study, 1) as pool:
                if pool.submit(device_in_use).result() != "gpu":
                    raise InputError("device is gpu, but the Keras backend finds no GPU.")
        weather = average_weather if study.projection.weather == "average" else observed_weather
        return cls(study, history, observed, weather(history, observed.transforms))

    @property
    def scenarios(self) -> list[Scenario]:
        return [Scenario(name=BASELINE, by=self.study.projection.end), *self.study.scenarios]

    @property
    def size(self) -> int:
        return len(self.history.series) * len(self.scenarios)

    @contextmanager
    def ensembles(self, forecaster: Forecaster) -> Iterator[Iterator[EnsembleResult]]:
        """Start every ensemble; the iterator gives them by region, then scenario."""
        planned = (
            Ensemble(
                forecaster.for_region(region),
                region,
                series,
                self.weather[region],
                scenario,
                self.history.span.stop,
                self.observed.regions.drought_threshold[region],
                self.study,
            )
            for region, series in self.history.series.items()
            for scenario in self.scenarios
        )
        with _rollout_workers(self.study, min(worker_count(self.study.jobs), self.size)) as pool:
            tasks = [pool.submit(run_ensemble, ensemble) for ensemble in planned]
            yield (task.result() for task in tasks)


def _rollout_workers(study: Study, count: int) -> AbstractContextManager[Executor]:
    environment = {
        "KERAS_BACKEND": "jax" if os.environ.get("KERAS_BACKEND") == "jax" else "tensorflow",
        # Workers share a GPU, so none may claim all its memory.
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }
    if study.device == "cpu":
        environment |= {"CUDA_VISIBLE_DEVICES": "-1", "JAX_PLATFORMS": "cpu"}
    return workers(count, environment)
