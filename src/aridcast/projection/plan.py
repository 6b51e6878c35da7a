"""What a projection starts from, whichever its target."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aridcast.data.months import january, month_label
from aridcast.data.panel import Panel, Series
from aridcast.errors import InputError
from aridcast.features.transform import Transform
from aridcast.features.weather import WeatherYears, average_weather, observed_weather
from aridcast.projection.observed import Observed
from aridcast.projection.scenarios import load_scenarios
from aridcast.projection.scenarios.change import Change
from aridcast.projection.scenarios.pathway import Pathway
from aridcast.settings import Study


@dataclass(frozen=True, eq=False)
class ProjectionPlan:
    """``weather`` is the record's, without gaps. The baseline is the first of the ``pathways``."""

    study: Study
    history: Panel
    weather: Panel
    climate: dict[str, WeatherYears]
    pathways: list[Pathway]
    observed: Observed | None  # of a vegetation index

    @classmethod
    def of(cls, study: Study, history: Panel) -> Self:
        """Checks all that can be checked without a model."""
        if january(study.projection.end) < history.span.stop:
            raise InputError(
                "projection.end must leave a whole year after the record, which ends in "
                f"{month_label(history.span[-1])}; got {study.projection.end}."
            )
        interpolate = study.quality.interpolate_drivers
        if history.weather:
            observed, weather = None, _filled(history.weather, interpolate, first_column=0)
        else:
            observed = Observed.of(history, study.projection)
            weather = _filled(history, interpolate, first_column=1)
        climate = (observed_weather if study.projection.varies else average_weather)(weather)
        pathways = load_scenarios(study, climate, history.span.stop)
        return cls(study, history, weather, climate, pathways, observed)

    @property
    def chains(self) -> range:
        return range(self.study.projection.chains)

    def months(self, region: str) -> np.ndarray:
        return np.arange(self.history.series[region].end, january(self.study.projection.end + 1))

    def changes(self, region: str) -> dict[str, Change]:
        climate, months = self.climate[region], self.months(region)
        return {pathway.name: pathway.change(region, climate, months) for pathway in self.pathways}


def _filled(panel: Panel, interpolate: bool, first_column: int) -> Panel:
    def filled(series: Series) -> Series:
        transform = Transform.fit(series, series.end, interpolate_drivers=interpolate)
        return Series(series.start, transform.fill(series)[:, first_column:])

    series = {region: filled(own) for region, own in panel.series.items()}
    return replace(panel, variables=panel.variables[first_column:], series=series)
