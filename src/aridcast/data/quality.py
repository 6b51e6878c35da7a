"""Quality control: a record as read → a Panel whose doubtful values are gaps."""

import logging

import numpy as np
import pandas as pd

from aridcast.data.columns import INDICES
from aridcast.data.months import january, month_label, span_label
from aridcast.data.panel import Panel, Series
from aridcast.data.units import TEMPERATURES
from aridcast.errors import InputError
from aridcast.settings import Quality

log = logging.getLogger(__name__)

INDEX_RANGE = (-1.0, 1.0)
SPEI_RANGE = (-10.0, 10.0)
# More outliers than this are a matter of units, not of cloud.
MOST_OUTSIDE_RANGE = 0.1
LEAST_INDEX = 0.002
MOST_REGIONS = 1000
DRIVER_RANGES = {
    "precipitation": (0, 10_000, "mm a month"),
    **dict.fromkeys(TEMPERATURES, (-90, 70, "°C")),
    "pet": (-50, 1000, "mm a month"),
    "balance": (-1000, 10_000, "mm a month"),
    "latitude": (-90, 90, "degrees"),
}


def control_quality(record: pd.DataFrame, quality: Quality) -> Panel:
    """The record's first column is the target."""
    check_region_count(record)
    target = checked_index(record, record.columns[0], quality)
    record = record.drop(columns="valid_pixels", errors="ignore").assign(**{target.name: target})
    check_units(record)
    series = {
        region: _series(region, rows.droplevel("region"))
        for region, rows in record.groupby("region")
    }
    return Panel(tuple(record.columns), series)


def check_region_count(record: pd.DataFrame) -> None:
    if (count := len(record.index.unique("region"))) > MOST_REGIONS:
        raise InputError(
            f"The data have {count} regions, and a study takes up to {MOST_REGIONS}. Choose some "
            "with --set regions=[...]."
        )


def checked_index(record: pd.DataFrame, name: str, quality: Quality) -> pd.Series:
    target = record[name]
    if quality.min_valid_pixels and "valid_pixels" in record:
        thin = (record["valid_pixels"] < quality.min_valid_pixels) & target.notna()
        _note(thin, f"have fewer than {quality.min_valid_pixels} valid pixels and become gaps")
        target = target.mask(thin)
    elif quality.min_valid_pixels:
        log.warning("The data have no valid_pixels column, so no month is dropped for few pixels.")

    possible = INDEX_RANGE if target.name in INDICES else SPEI_RANGE
    _check_index_scale(target, *possible)
    low, high = quality.clip or possible
    outside = (target < low) | (target > high)
    _note(
        outside, f"lie outside [{low}, {high}] and {'are clipped' if quality.clip else 'are gaps'}"
    )
    return target.clip(low, high) if quality.clip else target.mask(outside)


def _note(affected: pd.Series, what: str) -> None:
    if affected.any():
        log.warning("%d of the target's values %s.", affected.sum(), what)


def _check_index_scale(target: pd.Series, low: float, high: float) -> None:
    for region, values in target.dropna().groupby("region"):
        if (~values.between(low, high)).mean() > MOST_OUTSIDE_RANGE:
            largest = values.abs().quantile(0.95)
            raise InputError(
                f"{str(target.name).upper()} lies between {low:g} and {high:g}, but in {region} "
                f"it reaches {largest:g}. If it is stored with a scale factor, add "
                f"--set scale_factors.target={10 ** -np.ceil(np.log10(largest / high)):g}."
            )
    if 0 < target.abs().max() < LEAST_INDEX:
        raise InputError(
            f"{str(target.name).upper()} never exceeds {target.abs().max():g}. If these data are "
            "scaled already, add --set scale_factors.target=1."
        )


def check_units(record: pd.DataFrame) -> None:
    for driver in record.columns.intersection(DRIVER_RANGES):
        low, high, unit = DRIVER_RANGES[driver]
        values = record[driver]
        if (wrong := (values < low) | (values > high)).any():
            region, month = wrong.idxmax()
            raise InputError(
                f"The {driver} of {region} in {month_label(month)} is {values[region, month]:g}. "
                f"It must be in {unit}, between {low} and {high}.{_likely_unit(values)}"
            )
    if "precipitation" in record and 0 < (wettest := record["precipitation"].max()) < 1:
        likely = "'kg m-2 s-1'" if wettest < 0.001 else "m"
        raise InputError(
            f"The wettest month has a precipitation of {wettest:g}, which is not in mm a month. "
            f"If it is in {likely}, add --set units.precipitation={likely}. There is also m/day."
        )


def _likely_unit(values: pd.Series) -> str:
    name, highest = values.name, values.quantile(0.95)
    if name not in TEMPERATURES or highest <= 70:
        return ""
    remedies = {"tenths of a degree": f"scale_factors.{name}=0.1"}
    if values.min() > 5000:
        remedies = {"MODIS's units": f"scale_factors.{name}=0.02 --set units.{name}=K"}
    elif highest < 130:
        remedies = {"Fahrenheit": f"units.{name}=F"}
    elif values.min() > 180:
        remedies = {"kelvin": f"units.{name}=K"} | remedies
    return "".join(f" If it is in {unit}, add --set {own}." for unit, own in remedies.items())


def _series(region: str, rows: pd.DataFrame) -> Series:
    measured = rows.index[rows.iloc[:, 0].notna()]
    if measured.empty:
        raise InputError(
            f"{region} has no usable {rows.columns[0]} value. Check its spelling, or leave it "
            "out with --set regions=[...]."
        )
    # Weather from the years before the first measurement would only pad the record with fills.
    span = range(max(rows.index[0], january(measured[0] // 12)), measured[-1] + 1)
    rows = rows.reindex(span)
    for variable, count in rows.count().items():
        if count < len(span) / 2:
            raise InputError(
                f"{region} has {variable} for only {count} of the {len(span)} months from "
                f"{span_label(span)}; at least half are needed."
            )
    return Series(span.start, np.ascontiguousarray(rows.to_numpy(float)))
