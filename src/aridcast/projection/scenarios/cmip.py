"""A table of changes, derived from climate models' monthly NetCDF files."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from aridcast.data.months import january
from aridcast.data.netcdf import at_places, open_netcdf
from aridcast.data.places import read_places
from aridcast.data.units import converted
from aridcast.errors import InputError
from aridcast.projection.scenarios.pathway import guarded
from aridcast.projection.scenarios.table import KEYS
from aridcast.settings import Study

log = logging.getLogger(__name__)

HISTORICAL = "historical"
PERIOD_YEARS = 20
LEAST_PERIOD_YEARS = 10
_VARIABLES = {"tas": "temperature", "pr": "precipitation"}
# CMIP6's global attributes, then CMIP5's.
_ATTRIBUTES = {"model": ("source_id", "model_id"), "scenario": ("experiment_id",)}


def derive_changes(
    paths: Sequence[Path], study: Study, regions: Sequence[str], record: range
) -> pd.DataFrame:
    """Each model's baseline is its own climate in the years nearest to the ``record``."""
    places = read_places(study, paths[0].name)
    if absent := [region for region in regions if region not in places.index]:
        raise InputError(f"{study.coordinates} has no coordinates for {absent[0]}.")
    parts = [part for path in paths for part in _read(path, places.loc[regions])]
    if not parts:
        raise InputError("The NetCDF files hold neither tas nor pr.")
    # Several runs of one model are averaged.
    series = pd.concat(parts).groupby(["model", "scenario", "variable", "month"]).mean()
    variables = series.index.unique("variable")
    if len(variables) == 1:
        log.warning("The climate models' files hold only %s, so nothing else changes.", *variables)

    runs = series.index.droplevel(["variable", "month"]).unique()
    tables: list[pd.DataFrame] = []
    for model, scenario in (run for run in runs if run[1] != HISTORICAL):
        if lacking := [v for v in variables if (model, scenario, v) not in series.index]:
            raise InputError(f"{model} has no {lacking[0]} for {scenario}. Add its file.")
        own = [series.loc[run] for run in ((model, HISTORICAL), (model, scenario)) if run in runs]
        joined = pd.concat(own).groupby(["variable", "month"]).last()
        changes = _changes(joined, record, f"{model}, {scenario}")
        tables += (table.assign(scenario=scenario, model=model) for table in changes)
    if not tables:
        raise InputError("The NetCDF files hold only historical runs. Add a scenario's files.")
    return pd.concat(tables, ignore_index=True)[[*KEYS, "delta_t", "precip_ratio"]]


def _read(path: Path, places: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For each variable, a column for each region, in °C or mm a month."""
    with open_netcdf(path) as dataset:
        for name in _VARIABLES.keys() & dataset.data_vars.keys():
            labels = {}
            for role, keys in _ATTRIBUTES.items():
                if not (known := [dataset.attrs[key] for key in keys if key in dataset.attrs]):
                    raise InputError(f"{path.name} lacks the global attribute {keys[0]}.")
                labels[role] = str(known[0])
            variable = at_places(dataset[name], places, path.name)
            if set(variable.dims) != {"time", "region"} or "units" not in variable.attrs:
                raise InputError(f"{path.name}: {name} needs units, and only time beside its grid.")
            dates, values = variable.time.dt, variable.transpose("time", "region").to_numpy()
            months = (january(dates.year) + dates.month - 1).to_numpy()
            if len(np.unique(months)) < len(months):
                raise InputError(f"{path.name} is not monthly. Use the model's Amon files.")
            if not np.isfinite(values).all():
                raise InputError(f"{path.name} has gaps in {name} at the regions' cells.")
            values, days = values.astype(float), dates.days_in_month.to_numpy()[:, None]
            values = converted(_VARIABLES[name], values, variable.attrs["units"], days)
            keys = pd.MultiIndex.from_product(
                [[labels["model"]], [labels["scenario"]], [name], months],
                names=["model", "scenario", "variable", "month"],
            )
            yield pd.DataFrame(values, keys, places.index)


def _changes(series: pd.DataFrame, record: range, run: str) -> Iterator[pd.DataFrame]:
    by_variable = {name: rows.droplevel(0) for name, rows in series.groupby("variable")}
    first = -(-max(rows.index[0] for rows in by_variable.values()) // 12)
    stop = (min(rows.index[-1] for rows in by_variable.values()) + 1) // 12
    length = min(PERIOD_YEARS, (stop - first) // 2)
    if length < LEAST_PERIOD_YEARS:
        raise InputError(
            f"{run} covers {max(stop - first, 0)} whole years; {2 * LEAST_PERIOD_YEARS} are needed."
        )
    start = int(np.clip(round(np.mean(record) / 12 - length / 2), first, stop - 2 * length))
    # Counted back from the end, so that the last period ends with the files.
    periods = [range(end - length, end) for end in range(stop, start + 3 * length // 2, -length)]
    baseline = range(start, start + length)

    def usual(variable: str, years: range) -> np.ndarray:
        """(region, calendar month)"""
        rows = by_variable[variable].reindex(range(january(years.start), january(years.stop)))
        if rows.isna().any(axis=None):
            year = rows.isna().any(axis=1).idxmax() // 12
            raise InputError(f"{run} lacks {variable} in {year}. Add the file with that year.")
        return rows.to_numpy().reshape(-1, 12, rows.shape[1]).mean(axis=0).T

    cells = pd.MultiIndex.from_product([series.columns, range(1, 13)], names=["region", "month"])
    for years in periods[::-1]:
        table = pd.DataFrame({"delta_t": 0.0, "precip_ratio": 1.0}, cells)
        if "tas" in by_variable:
            table["delta_t"] = (usual("tas", years) - usual("tas", baseline)).ravel()
        if "pr" in by_variable:
            before = usual("pr", baseline)
            ratios = usual("pr", years).clip(0) / before.clip(1e-9)
            table["precip_ratio"] = np.concatenate([*map(guarded, ratios, before)])
        labels = (f"{own[0]}-{own[-1]}" for own in (baseline, years))
        yield table.reset_index().assign(**dict(zip(("baseline", "period"), labels, strict=True)))
