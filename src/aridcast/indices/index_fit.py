"""An index's calibration: all that is needed to put other weather on the same scale."""

import logging
from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from aridcast.data.months import span_label
from aridcast.errors import InputError, some_of
from aridcast.indices import pet
from aridcast.indices.standardise import (
    by_calendar_month,
    fit_parameters,
    running_sums,
    standardise,
)
from aridcast.indices.weather import METHODS, Weather
from aridcast.settings import Scale, Section

log = logging.getLogger(__name__)

LEAST_YEARS = 10
ADVISED_YEARS = 30
LEAST_SUMS = 6

Index = Literal["spei", "spi"]
Method = Literal["balance", "pet", "hargreaves", "thornthwaite", "precipitation"]
Parameters = Annotated[list[tuple[float, float, float]], Field(min_length=12, max_length=12)]


class RegionCalibration(Section):
    latitude: float | None
    heat_index: float | None
    parameters: dict[Scale, Parameters]  # by scale, then calendar month


class IndexFit(Section):
    format_version: Literal[1] = 1
    index: Index
    method: Method
    scales: tuple[Scale, ...]
    calibration: tuple[int, int]
    regions: dict[str, RegionCalibration]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if any(set(self.scales) - own.parameters.keys() for own in self.regions.values()):
            raise ValueError("a region lacks the parameters of a scale")
        return self

    @classmethod
    def of(
        cls, weather: Weather, scales: Sequence[int], years: range | None, index: Index = "spei"
    ) -> Self:
        """Calibrate on ``years``, or else on each region's whole record."""
        method = weather.method(index)
        heat = np.full(len(weather.regions), np.nan)
        if method == "thornthwaite":
            samples = by_calendar_month(weather.values["temperature"], weather.start, years)
            heat = pet.heat_index(np.nansum(samples, -1) / np.isfinite(samples).sum(-1).clip(1))
        amounts = _amounts(weather, method, weather.latitude, heat)

        parameters = {}
        for scale in scales:
            sums = running_sums(amounts, scale)
            _check_enough(weather, sums, scale, years)
            parameters[scale] = fit_parameters(sums, weather.start, years, index).tolist()
        regions = {
            region: {
                "latitude": _or_none(weather.latitude[row]),
                "heat_index": _or_none(heat[row]),
                "parameters": {scale: fitted[row] for scale, fitted in parameters.items()},
            }
            for row, region in enumerate(weather.regions)
        }
        period = years or range(weather.start // 12, max(s[-1] for s in weather.spans) // 12 + 1)
        shortest = min(len(years) if years else len(span) / 12 for span in weather.spans)
        if shortest < ADVISED_YEARS:
            log.warning(
                "The index is calibrated on %d years. With under %d, its extremes are unreliable.",
                *(shortest, ADVISED_YEARS),
            )
        fields = {"index": index, "method": method, "scales": scales, "regions": regions}
        return cls.model_validate(fields | {"calibration": (period[0], period[-1])})

    @property
    def basis(self) -> str:
        if self.method in ("hargreaves", "thornthwaite"):
            return f"{self.method.title()}'s evapotranspiration"
        return f"the data's {self.method}"

    def amounts(self, weather: Weather) -> np.ndarray:
        """The water balance, or for SPI the rain, with the fit's latitude and heat index."""
        own = self._own(weather.regions)
        latitude, heat = np.array([(c.latitude, c.heat_index) for c in own], float).T
        return _amounts(weather, self.method, latitude, heat)

    def demand(self, region: str, weather: Sequence[np.ndarray], start: int) -> np.ndarray:
        """The PET of (series, month) arrays of the method's variables other than rain."""
        own = self.regions[region]
        latitude, heat = np.array([[own.latitude], [own.heat_index]], float)
        return _demand(self.method, weather, start, latitude, heat)

    def apply(
        self, amounts: np.ndarray, start: int, regions: Sequence[str], scale: int
    ) -> np.ndarray:
        if scale not in self.scales:
            known = ", ".join(map(str, self.scales))
            raise InputError(f"The saved fit has no scale {scale}. It has: {known}.")
        parameters = np.array([own.parameters[scale] for own in self._own(regions)])
        return standardise(running_sums(amounts, scale), start, parameters, self.index)

    def _own(self, regions: Sequence[str]) -> list[RegionCalibration]:
        if unknown := set(regions) - self.regions.keys():
            known = some_of(self.regions)
            raise InputError(
                f"The index was not calibrated for '{min(unknown)}'. It knows: {known}."
            )
        return [self.regions[region] for region in regions]


def _amounts(weather: Weather, method: str, latitude: np.ndarray, heat: np.ndarray) -> np.ndarray:
    first, *others = weather.checked(*METHODS.get(method, (method,)))
    if method in ("hargreaves", "thornthwaite") and np.isnan(latitude).any():
        raise InputError(
            f"The latitude of {weather.regions[np.isnan(latitude).argmax()]} is needed. Add a "
            "'latitude' column, or give --latitude (in a study, --set drought.latitude=DEG)."
        )
    return first - _demand(method, others, weather.start, latitude, heat) if others else first


def _demand(
    method: str, weather: Sequence[np.ndarray], start: int, latitude: np.ndarray, heat: np.ndarray
) -> np.ndarray:
    if method == "hargreaves":
        return pet.hargreaves(weather[0], weather[1], start, latitude)
    if method == "thornthwaite":
        return pet.thornthwaite(weather[0], start, latitude, heat)
    return weather[0]


def _check_enough(weather: Weather, sums: np.ndarray, scale: int, years: range | None) -> None:
    counts = np.isfinite(by_calendar_month(sums, weather.start, years)).sum(axis=-1).min(axis=-1)
    for region, span, count in zip(weather.regions, weather.spans, counts, strict=True):
        if years and (years[0] < span[0] // 12 or years[-1] > span[-1] // 12):
            raise InputError(
                f"The calibration period, {years[0]} to {years[-1]}, is not within the record of "
                f"{region}, {span_label(span)}."
            )
        months = len(span) if years is None else 12 * len(years)
        if months < 12 * LEAST_YEARS:
            raise InputError(
                f"{region} has {months} months to calibrate the index on. The minimum is "
                f"{LEAST_YEARS} years, and {ADVISED_YEARS} are advised."
            )
        if count < LEAST_SUMS:
            raise InputError(
                f"In {region}, a calendar month has {count} sums of {scale} months without a gap "
                f"in the calibration period. The minimum is {LEAST_SUMS}."
            )


def _or_none(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
