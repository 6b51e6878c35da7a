"""The regions' coordinates, at which gridded files are read."""

from pathlib import Path

import pandas as pd

from aridcast.data import cells
from aridcast.data.columns import find, missing
from aridcast.data.files import read_tables
from aridcast.errors import InputError
from aridcast.settings import Study


def read_places(study: Study, needed_for: str) -> pd.DataFrame:
    """Latitude and longitude, indexed by region."""
    if study.coordinates is None:
        raise InputError(
            f"{needed_for} is a grid, so the regions' places are needed: --set coordinates=FILE, "
            "a table with region, latitude and longitude. A data file with those columns will do."
        )
    table, *_ = read_tables(Path(study.coordinates), study, key="region")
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


def place_name(latitude: float, longitude: float) -> str:
    east = (longitude + 180) % 360 - 180
    return f"{abs(latitude):g}{'NS'[int(latitude < 0)]}_{abs(east):g}{'EW'[int(east < 0)]}"
