"""The variables that one table holds, each as monthly values by region."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from aridcast.data import cells
from aridcast.data.columns import INDICES, SINGLE_REGION, find, missing, name_and_unit
from aridcast.data.dates import PARTS, dates_of
from aridcast.data.layouts import VALUE, by_region
from aridcast.data.monthly import KEYS, by_month, is_within_months
from aridcast.data.months import month_label
from aridcast.data.places import place_name
from aridcast.data.table import Table
from aridcast.data.units import AMOUNTS, TEMPERATURES
from aridcast.errors import InputError, some_of
from aridcast.settings import LONGEST_SCALE, Study

EARTH_ENGINE = ("system_index", "system_time_start", "geo")
# What Earth Engine calls a column when the image has one band.
REDUCERS = ("mean", "median", "sum", "first", VALUE)
STATISTICS = (*REDUCERS, "min", "max", "stddev", "count")


class Source(NamedTuple):
    """A table, with the variable or the region that the user said it holds."""

    table: Table
    variable: str | None = None
    region: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """``values`` has every region and month of its table. ``step`` is in days; None is a month."""

    role: str
    variable: str
    origin: str
    header: str
    unit: str | None
    step: int | None
    values: pd.Series


def columns_of(source: Source, roles: Sequence[str], study: Study) -> Iterator[Column]:
    table, headers = _value_headers(source, roles, study)
    if not headers:
        return
    numbers, rows = cells.numbers(table, list(headers.values())), dates_of(table, study.columns)
    rows["region"] = source.region or _regions(table, rows, numbers, study)
    months = pd.MultiIndex.from_frame(rows[KEYS].drop_duplicates())
    within = len(months) < len(rows) and is_within_months(rows)
    for role, header in headers.items():
        own = rows.assign(value=numbers[header] * dict(study.scale_factors).get(role, 1)).dropna()
        if len(months) < len(rows):
            own = _once_each(table, own, [*KEYS, "day"] if within else KEYS)
        unit = dict(study.units).get(role) or table.units.get(header) or name_and_unit(header)[1]
        unit = unit if role in (*AMOUNTS, *TEMPERATURES) else None
        try:
            values, step = by_month(own, role, unit)
        except InputError as error:
            raise InputError(
                f"{table.origin}: {error} Set it with --set units.{role}=UNIT."
            ) from None
        variable = _index_name(f"{source.variable} {header}", study) if role == "target" else role
        yield Column(role, variable, table.origin, header, unit, step, values.reindex(months))


def _index_name(header: str, study: Study) -> str:
    if not study.drought:
        return "ndvi" if "ndvi" in header else "evi"
    named = re.search(r"spei_?(\d+)", header)
    scale = int(named[1]) if named else study.drought.scale
    if not 1 <= scale <= LONGEST_SCALE:
        raise InputError(
            f"SPEI's scale is 1 to {LONGEST_SCALE} months; the target's header says {scale}."
        )
    return f"spei_{scale}"


def _value_headers(
    source: Source, roles: Sequence[str], study: Study
) -> tuple[Table, dict[str, str]]:
    """By role. The table is reshaped if it has a column for each region."""
    table, variable = source.table, source.variable

    def header_of(role: str) -> str | None:
        return find(role, table.headers, study.columns, table.origin)

    if variable is None:
        return table, {role: header for role in roles if (header := header_of(role))}
    role = variable
    if variable in (("spei",) if study.drought else INDICES) and variable not in roles:
        role = "target"
    if role not in roles:
        return table, {}
    keys = [
        header for key in ("date", "region", "latitude", "longitude") if (header := header_of(key))
    ]
    keys += [header for header in table.headers if header in (*PARTS, *EARTH_ENGINE)]
    others = [header for header in table.headers if header and header not in keys]
    reducers = [header for header in REDUCERS if header in others]
    header = variable if variable in others else others[0] if len(others) == 1 else header_of(role)
    is_long = header_of("region") or table.lines is not None or set(others) <= set(STATISTICS)
    if header is None and (is_long or {"system_index", "geo"}.intersection(table.headers)):
        header = reducers[0] if len(reducers) == 1 else None
        if header is None and (is_long or reducers):
            raise missing(role, table.headers, study.columns, table.origin)
    if header is None:
        table, header = by_region(table, keys), VALUE
    latitude = header_of("latitude") if "latitude" in roles else None
    return table, {role: header} | ({"latitude": latitude} if latitude else {})


def _regions(
    table: Table, dates: pd.DataFrame, numbers: dict[str, pd.Series], study: Study
) -> pd.Series | str:
    """Without a usual header, they are the one column of text that tells repeated dates apart."""
    named = find("region", table.headers, study.columns, table.origin)
    if header := named or (
        "region" if "region" in table.headers and table.lines is not None else None
    ):
        return cells.required_names(table, header)
    known = dates.assign(value=next(iter(numbers.values()))).dropna()

    def settles(labels: pd.Series | str) -> bool:
        return (
            not known.assign(by=labels).drop_duplicates().duplicated(["by", "month", "day"]).any()
        )

    if settles(SINGLE_REGION):
        return SINGLE_REGION
    if study.columns.region:
        raise missing("region", table.headers, study.columns, table.origin)
    unused = [h for h in table.headers if h not in (*numbers, *PARTS, *EARTH_ENGINE, "")]
    texts = {header: table.text(header) for header in unused if table.headers.count(header) == 1}
    able = [h for h, text in texts.items() if text.nunique() <= len(text) / 2 and settles(text)]
    worded = [header for header in able if texts[header].str.contains(r"[^\W\d]{2}").mean() >= 0.5]
    if len(worded) == 1:
        return cells.required_names(table, worded[0])
    axes = [
        h for r in ("latitude", "longitude") if (h := find(r, table.headers, study.columns, ""))
    ]
    if len(axes) == 2 and not worded:
        places = pd.DataFrame(cells.numbers(table, axes))[axes]
        if settles(names := pd.Series(list(map(place_name, *places.to_numpy().T)), places.index)):
            return names
    if able:
        raise InputError(
            f"{table.origin} repeats its dates, and the regions could be in {some_of(able)}. "
            f"Choose one, as in --set columns.region={(worded or able)[0]}."
        )
    return SINGLE_REGION


def _once_each(table: Table, rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    rows = rows.drop_duplicates([*keys, "value"])
    if (again := rows.duplicated(keys)).any():
        row = again.idxmax()
        date = month_label(rows.month[row]) + f"-{rows.day[row]:02}" * ("day" in keys)
        place = f"{table.origin}, row {table.line(row)}"
        raise InputError(
            f"{place}: {date} comes twice and there is no region column. Keep one row for each "
            "date, or name the column with --set columns.region=HEADER."
            if rows.region[row] == SINGLE_REGION
            else f"{place}: {rows.region[row]} has {date} twice, with different values. Keep one "
            "row for each region and date."
        )
    return rows
