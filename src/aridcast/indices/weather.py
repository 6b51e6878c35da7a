"""The weather that an index is computed from, as (region, month) arrays."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from aridcast.data.months import month_label
from aridcast.data.quality import check_units
from aridcast.errors import InputError

log = logging.getLogger(__name__)

# The variables of each way to a water balance, the preferred one first.
METHODS = {
    "balance": ("balance",),
    "pet": ("precipitation", "pet"),
    "hargreaves": ("precipitation", "tmin", "tmax"),
    "thornthwaite": ("precipitation", "temperature"),
}
WEATHER_COLUMNS = (*dict.fromkeys(v for needs in METHODS.values() for v in needs), "latitude")


@dataclass(frozen=True, eq=False)
class Weather:
    """``spans`` holds each region's own months. ``latitude`` is NaN where it is unknown."""

    regions: tuple[str, ...]
    start: int
    spans: list[range]
    values: dict[str, np.ndarray]
    latitude: np.ndarray

    @classmethod
    def of(cls, record: pd.DataFrame, latitude: float | None) -> Self:
        """From a record as read. A given latitude overrides the record's."""
        record = record.dropna(axis="columns", how="all")
        codes, regions = pd.factorize(record.index.get_level_values("region"))
        months = record.index.get_level_values("month").to_numpy()
        start, values = int(months.min()), {}
        for variable in record.columns.drop("latitude", errors="ignore"):
            values[variable] = np.full((len(regions), months.max() + 1 - start), np.nan)
            values[variable][codes, months - start] = record[variable]
        ends = pd.Series(months).groupby(codes).agg(["min", "max"]).to_numpy().tolist()
        spans = [range(first, last + 1) for first, last in ends]
        return cls(tuple(regions), start, spans, values, _latitudes(record, regions, latitude))

    def method(self, index: str) -> str:
        if index == "spi":
            return "precipitation"
        for method, needs in METHODS.items():
            if set(needs) <= self.values.keys():
                return method
        raise InputError(
            "SPEI needs a 'balance' column, or precipitation with 'pet', with 'tmin' and 'tmax', "
            f"or with 'temperature'. Found: {', '.join(self.values) or 'none'}. Name other headers "
            "as in --set columns.temperature=HEADER."
        )

    def checked(self, *variables: str) -> list[np.ndarray]:
        """Those variables, if they are present and their units can be right."""
        if absent := [variable for variable in variables if variable not in self.values]:
            raise InputError(
                f"The data have no {absent[0]}. Name it with --set columns.{absent[0]}=HEADER."
            )
        months = range(self.start, max(span.stop for span in self.spans))
        cells = pd.MultiIndex.from_product([self.regions, months])
        check_units(pd.DataFrame({v: self.values[v].ravel() for v in variables}, cells))
        if {"tmin", "tmax"} <= set(variables) and (
            swapped := self.values["tmin"] > self.values["tmax"]
        ).any():
            row, column = np.argwhere(swapped)[0]
            raise InputError(
                f"In {self.regions[row]}, {month_label(months[column])}, tmin is above tmax."
            )
        return [self.values[variable] for variable in variables]


def _latitudes(record: pd.DataFrame, regions: pd.Index, given: float | None) -> np.ndarray:
    if "latitude" not in record or given is not None:
        if "latitude" in record:
            log.warning("The latitude given replaces the data's own, in every region.")
        return np.full(len(regions), np.nan if given is None else given)
    check_units(record[["latitude"]])
    own = record.latitude.groupby("region").agg(["min", "max"]).loc[regions]
    if (moves := own["max"] - own["min"] > 0.5).any():
        raise InputError(f"{moves.idxmax()} has several latitudes. Give each place its own region.")
    return own["min"].to_numpy()
