"""Quality control: a record as read → a Panel whose doubtful values are gaps."""

import logging

import numpy as np
import pandas as pd

from aridcast.data.columns import INDICES
from aridcast.data.months import january, month_label, span_label
from aridcast.data.panel import Panel, Series
from aridcast.errors import InputError
from aridcast.settings import Quality

log = logging.getLogger(__name__)

INDEX_RANGE = (-1.0, 1.0)
SPEI_RANGE = (-10.0, 10.0)
# More outliers than this are a matter of units, not of cloud.
MOST_OUTSIDE_RANGE = 0.1
DRIVER_RANGES = {
    "precipitation": (0, 10_000, "mm a month"),
    **dict.fromkeys(
        ("temperature", "tmin", "tmax"), (-90, 70, "°C (not kelvin or tenths of a degree)")
    ),
    "pet": (-50, 1000, "mm a month"),
    "balance": (-1000, 10_000, "mm a month"),
    "latitude": (-90, 90, "degrees"),
}


def control_quality(record: pd.DataFrame, quality: Quality) -> Panel:
    target = record.iloc[:, 0]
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
    target = target.clip(low, high) if quality.clip else target.mask(outside)

    record = record.drop(columns="valid_pixels", errors="ignore").assign(**{target.name: target})
    check_units(record)
    series = {
        region: _series(region, rows.droplevel("region"))
        for region, rows in record.groupby("region")
    }
    return Panel(tuple(record.columns), series)


def _note(affected: pd.Series, what: str) -> None:
    if affected.any():
        log.warning("%d of the target's values %s.", affected.sum(), what)


def _check_index_scale(target: pd.Series, low: float, high: float) -> None:
    for region, values in target.dropna().groupby("region"):
        if (~values.between(low, high)).mean() > MOST_OUTSIDE_RANGE:
            largest = values.abs().quantile(0.95)
            raise InputError(
                f"{str(target.name).upper()} lies between {low:g} and {high:g}, but in {region} "
                f"it reaches {largest:g}. If it is stored with a scale factor, multiply it by "
                f"{10 ** -np.ceil(np.log10(largest / high)):g} first."
            )


def check_units(record: pd.DataFrame) -> None:
    for driver in record.columns.intersection(DRIVER_RANGES):
        low, high, unit = DRIVER_RANGES[driver]
        values = record[driver]
        if (wrong := (values < low) | (values > high)).any():
            region, month = wrong.idxmax()
            raise InputError(
                f"The {driver} of {region} in {month_label(month)} is {values[region, month]:g}. "
                f"It must be in {unit}, between {low} and {high}."
            )
    if "precipitation" in record and 0 < (wettest := record["precipitation"].max()) < 1:
        raise InputError(
            f"The wettest month has a precipitation of {wettest:g}, which looks like metres or "
            "kg m-2 s-1. It must be in mm a month."
        )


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
