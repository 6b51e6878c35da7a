"""Which of a table's headers holds which variable."""

import re
from collections.abc import Iterable, Sequence

from aridcast.errors import InputError
from aridcast.settings import Columns

INDICES = ("evi", "ndvi")
USUAL_HEADERS = {
    "date": ("date", "time", "datetime", "year_month", "month", "data"),
    "region": ("region", "site", "station", "governorate", "district", "location"),
    "precipitation": (
        *("precipitation", "precipitation_mm", "precip", "precip_mm", "prcp", "pr"),
        *("rain", "rain_mm", "rainfall", "rainfall_mm"),
    ),
    "temperature": (
        "temperature",
        "temperature_c",
        "temp",
        "temp_c",
        "tmean",
        "tmed",
        "tavg",
        "tas",
    ),
    "tmin": ("tmin", "tmin_c", "tasmin", "temperature_min", "min_temperature"),
    "tmax": ("tmax", "tmax_c", "tasmax", "temperature_max", "max_temperature"),
    "pet": ("pet", "pet_mm", "et0", "eto"),
    "balance": ("balance", "balance_mm", "water_balance"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "long", "lng"),
    "target": INDICES,
    "scenario": ("scenario", "ssp", "experiment", "experiment_id"),
}


def plain(header: object) -> str:
    """A header without case, spacing or punctuation: 'Temp (°C)' is 'temp_c'."""
    return re.sub(r"\W+", "_", str(header).casefold()).strip("_")


def wanted_headers(role: str, columns: Columns) -> tuple[str, ...]:
    named = dict(columns).get(role)
    return tuple(plain(name) for name in named or USUAL_HEADERS.get(role, (role,)))


def find(role: str, headers: Sequence[str], columns: Columns, origin: str) -> str | None:
    """The header for a role, if the table has one."""
    found = [name for name in wanted_headers(role, columns) if name in headers]
    if role == "target" and not found and not columns.target:
        found = [f"{i}_{s}" for i in INDICES for s in ("mean", "median") if f"{i}_{s}" in headers]
        if len(found) > 1:
            raise InputError(
                f"{origin} has several columns that could be the target ({', '.join(found)}). "
                f"Choose one, as in --set columns.target={found[-1]}."
            )
    if found and headers.count(found[0]) > 1:
        raise InputError(f"{origin} has two columns named '{found[0]}'. Rename or remove one.")
    return found[0] if found else None


def missing(role: str, headers: Iterable[str], columns: Columns, origin: str) -> InputError:
    remedy = f"Name it with --set columns.{role}=HEADER" if role in dict(columns) else "Add it"
    if role not in ("target", "date", "region", "valid_pixels", "scenario", "longitude"):
        remedy += ", or leave it out of 'drivers'"
    return InputError(
        f"No {role} column in {origin}: looked for {', '.join(wanted_headers(role, columns)[:4])} "
        f"among {', '.join(list(dict.fromkeys(filter(None, headers)))[:20])}. {remedy}."
    )
