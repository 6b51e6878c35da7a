"""CF NetCDF files, read at the regions' coordinates."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aridcast.data.columns import SINGLE_REGION, USUAL_HEADERS, plain
from aridcast.data.dates import LENGTH
from aridcast.data.files import MOST_CELLS
from aridcast.data.places import place_name, read_places
from aridcast.data.table import Table, from_frame
from aridcast.errors import InputError
from aridcast.settings import Study

# Coarse climate models have cells of up to twice this.
MOST_DEGREES_AWAY = 2.5
MOST_CELLS_AS_REGIONS = 64


def is_netcdf(path: Path) -> bool:
    return path.suffix.lower() in (".nc", ".nc4")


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


def read_netcdf(path: Path, study: Study) -> Table:
    """Stations, or the cells of a small grid, are regions. A larger grid is read at the regions."""
    with open_netcdf(path) as dataset:
        time = next((name for name in USUAL_HEADERS["date"] if name in dataset.dims), None)
        if time is None or dataset[time].dtype != object:
            raise InputError(
                f"{path.name} has no time axis with CF units, such as 'days since 1950'."
            )
        bounds = {variable.attrs.get("bounds") for variable in dataset.variables.values()}
        names = [n for n, v in dataset.data_vars.items() if time in v.dims and n not in bounds]
        names = [name for name in names if dataset[name].dtype.kind in "fiu"]
        if not names:
            raise InputError(f"{path.name} has no variable that changes with time.")
        units = {
            plain(n): str(dataset[n].attrs["units"]) for n in names if "units" in dataset[n].attrs
        }
        values = _by_region(dataset, names, time, study, path.name)
        if sum(values[name].size for name in names) > MOST_CELLS:
            raise InputError(f"{path} holds more than the limit of {MOST_CELLS:,} values.")
        dates = values[time].dt
        parts = {
            "year": dates.year,
            "month": dates.month,
            "day": dates.day,
            LENGTH: dates.days_in_month,
        }
        latitude = [name for name in USUAL_HEADERS["latitude"] if name in values.variables]
        frame = values.assign(parts).reset_coords()[[*parts, *names, *latitude]].to_dataframe()
    frame = frame.reset_index(time, drop=True)
    return replace(from_frame(frame, path.name), units=units)


def _by_region(dataset: Any, names: list[str], time: str, study: Study, origin: str) -> Any:
    """On time and, unless it is one series, ``region``."""
    space = list(dict.fromkeys(dim for name in names for dim in dataset[name].dims if dim != time))
    grid = [d for axis in ("latitude", "longitude") for d in space if d in USUAL_HEADERS[axis]]
    dataset = dataset.isel({d: 0 for d in space if dataset.sizes[d] == 1 and d not in grid})
    space = [dim for dim in space if dim in dataset.dims]
    if len(grid) == len(space) == 2:
        if (
            study.coordinates
            or dataset.sizes[grid[0]] * dataset.sizes[grid[1]] > MOST_CELLS_AS_REGIONS
        ):
            return at_places(dataset, read_places(study, origin), origin)
        every = pd.MultiIndex.from_product([dataset[axis].to_numpy() for axis in grid])
        labels = [place_name(*cell) for cell in every] if len(every) > 1 else [SINGLE_REGION]
        places = every.to_frame(name=["latitude", "longitude"]).set_axis(labels)
        # Cells at sea have no values.
        return at_places(dataset, places, origin).dropna("region", how="all", subset=names)
    if len(space) > 1:
        raise InputError(
            f"{origin} has the dimensions {', '.join(space)}. Keep one of stations, or a grid."
        )
    if not space:
        return dataset.expand_dims(region=[SINGLE_REGION])
    [stations] = space
    named = [
        v for v in dataset.variables.values() if v.dims == (stations,) and v.dtype.kind in "OSU"
    ]
    named.sort(key=lambda variable: variable.attrs.get("cf_role") != "timeseries_id")
    text = (named[0] if named else dataset[stations]).to_numpy()
    regions = [name.decode() if isinstance(name, bytes) else str(name) for name in text]
    dataset = dataset.drop_vars([stations, "region"], errors="ignore")
    return dataset.rename_dims({stations: "region"} if stations != "region" else {}).assign_coords(
        region=regions
    )


def at_places(variable: Any, places: pd.DataFrame, origin: str) -> Any:
    """Data on a grid of latitudes and longitudes → on ``region``, from the nearest cells."""
    import xarray

    nearest = {}
    for axis in ("latitude", "longitude"):
        name = next((name for name in USUAL_HEADERS[axis] if name in variable.dims), None)
        if name is None:
            raise InputError(f"{origin} is not on a grid with a {axis}.")
        away = np.abs((places[[axis]].to_numpy() - variable[name].to_numpy() + 180) % 360 - 180)
        if (outside := away.min(axis=1) > MOST_DEGREES_AWAY).any():
            region = places.index[outside][0]
            raise InputError(
                f"{origin} has no cell near {region}, at {axis} {places[axis][region]:g}."
            )
        nearest[name] = xarray.DataArray(away.argmin(axis=1), dims="region")
    return variable.isel(nearest).assign_coords(region=places.index.to_numpy())
