"""CF NetCDF files, read at the regions' coordinates."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aridcast.data import cells
from aridcast.data.columns import USUAL_HEADERS, find, missing
from aridcast.data.table import read_csv
from aridcast.errors import InputError
from aridcast.settings import Study

SUFFIXES = (".nc", ".nc4")
# Coarse climate models have cells of up to twice this.
MOST_DEGREES_AWAY = 2.5


@contextmanager
def open_netcdf(path: Path) -> Iterator[Any]:
    """An xarray Dataset, whose times are in the file's own calendar."""
    # Imported on use, since it takes half a second.
    import xarray

    try:
        times = xarray.coders.CFDatetimeCoder(use_cftime=True)
        dataset = xarray.open_dataset(path, engine="netcdf4", decode_times=times)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} as NetCDF: {str(error)[:150]}") from None
    with dataset:
        yield dataset


def read_coordinates(study: Study, needed_for: str) -> pd.DataFrame:
    """Latitude and longitude, indexed by region."""
    if study.coordinates is None:
        raise InputError(
            f"{needed_for} is a grid, so the regions' places are needed: --set coordinates=FILE, "
            "a table with region, latitude and longitude. A data file with those columns will do."
        )
    table = read_csv(Path(study.coordinates), study.encoding, study.columns, key="region")
    headers = {}
    for role in ("region", "latitude", "longitude"):
        if not (header := find(role, table.headers, study.columns, table.origin)):
            raise missing(role, table.headers, study.columns, table.origin)
        headers[role] = header
    regions = cells.required_names(table, headers.pop("region"))
    numbers = cells.numbers(table, list(headers.values()))
    for header, limit in zip(headers.values(), (90, 360), strict=True):
        if (wrong := ~(numbers[header].abs() <= limit)).any():
            raise table.fault(header, wrong, f"is not in degrees, from -{limit} to {limit}")
    return pd.DataFrame({r: numbers[h] for r, h in headers.items()}).groupby(regions).first()


def at_places(variable: Any, places: pd.DataFrame, origin: str) -> Any:
    """A variable on a grid of latitudes and longitudes → on ``region``, from the nearest cells."""
    import xarray

    nearest = {}
    for axis in ("latitude", "longitude"):
        name = next((name for name in USUAL_HEADERS[axis] if name in variable.dims), None)
        if name is None:
            raise InputError(f"{origin}: {variable.name} is not on a grid with a {axis}.")
        away = np.abs((places[[axis]].to_numpy() - variable[name].to_numpy() + 180) % 360 - 180)
        if (outside := away.min(axis=1) > MOST_DEGREES_AWAY).any():
            region = places.index[outside][0]
            raise InputError(
                f"{origin} has no cell near {region}, at {axis} {places[axis][region]:g}."
            )
        nearest[name] = xarray.DataArray(away.argmin(axis=1), dims="region")
    return variable.isel(nearest).assign_coords(region=places.index.to_numpy())
