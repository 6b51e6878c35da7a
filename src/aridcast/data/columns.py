"""Which of a table's headers holds which variable."""

import re
from collections.abc import Iterable, Sequence

from aridcast.errors import InputError, some_of
from aridcast.settings import Columns

SINGLE_REGION = "all"
INDICES = ("evi", "ndvi")
USUAL_HEADERS = {
    "date": (
        *("date", "time", "datetime", "year_month", "system_time_start", "valid_time"),
        *("month", "mo", "doy", "data", "system_index"),
    ),
    "region": ("region", "site", "station", "governorate", "district", "location"),
    "precipitation": (
        *("precipitation", "precip", "rain", "rainfall", "prcp", "pr", "prectotcorr", "prectot"),
        *("prectotcorr_sum", "total_precipitation", "total_precipitation_sum", "tp"),
    ),
    "temperature": ("temperature", "temp", "tmean", "tmed", "tavg", "tas", "t2m", "temperature_2m"),
    "tmin": ("tmin", "tasmin", "temperature_min", "min_temperature", "t2m_min_avg"),
    "tmax": ("tmax", "tasmax", "temperature_max", "max_temperature", "t2m_max_avg"),
    "pet": ("pet", "et0", "eto"),
    "balance": ("balance", "water_balance"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "long", "lng"),
    "target": INDICES,
    "scenario": ("scenario", "ssp", "experiment", "experiment_id"),
}
# What a header may end in to state its unit, longest first.
UNIT_ENDINGS = {
    "kg_m_2_s_1": "kg m-2 s-1",
    **dict.fromkeys(("mm_per_day", "mm_day_1", "mm_day", "mm_d_1", "mm_d"), "mm/day"),
    **dict.fromkeys(("mm_per_month", "mm_month", "mm"), "mm"),
    **dict.fromkeys(("inches", "in"), "in"),
    **dict.fromkeys(("celsius", "deg_c", "degc", "c"), "C"),
    **dict.fromkeys(("kelvin", "k"), "K"),
    **dict.fromkeys(("fahrenheit", "deg_f", "degf", "f"), "F"),
}
_UNIT_ENDING = re.compile(f"(.+?)_({'|'.join(UNIT_ENDINGS)})")


def plain(header: object) -> str:
    """A header without case, spacing or punctuation: 'Temp (°C)' is 'temp_c'."""
    return re.sub(r"\W+", "_", str(header).casefold()).strip("_")


def name_and_unit(header: str) -> tuple[str, str | None]:
    parts = _UNIT_ENDING.fullmatch(header)
    return (parts[1], UNIT_ENDINGS[parts[2]]) if parts else (header, None)


def wanted_headers(role: str, columns: Columns) -> tuple[str, ...]:
    named = dict(columns).get(role)
    return tuple(plain(name) for name in named or USUAL_HEADERS.get(role, (role,)))


def find(role: str, headers: Sequence[str], columns: Columns, origin: str) -> str | None:
    """The header for a role, if the table has one."""
    wanted = wanted_headers(role, columns)
    found = [name for name in wanted if name in headers]
    found += [header for name in wanted for header in headers if name_and_unit(header)[0] == name]
    if role == "target" and not found and set(wanted) <= set(INDICES):
        # Earth Engine adds its reducer to a band's name, and MODIS its resolution.
        pattern = "{0}_(mean|median)|(mean|median|.*_days|.*_monthly)_{0}"
        found = [
            h for index in wanted for h in sorted(headers) if re.fullmatch(pattern.format(index), h)
        ]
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
    if role not in ("date", "region", "valid_pixels", "scenario", "latitude", "longitude"):
        variable = "evi" if role == "target" else role
        remedy += f", or say which file holds it with --data {variable}=FILE"
    return InputError(
        f"No {role} column in {origin}: looked for {', '.join(wanted_headers(role, columns)[:4])} "
        f"among {some_of(dict.fromkeys(filter(None, headers)))}. {remedy}."
    )
