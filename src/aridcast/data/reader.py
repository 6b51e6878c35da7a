"""Long tables, one row for each region and month, joined into one record."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from aridcast.data import cells
from aridcast.data.columns import INDICES, find, missing, plain
from aridcast.data.months import month_label
from aridcast.data.table import Table
from aridcast.errors import InputError
from aridcast.settings import LONGEST_SCALE, Study

SINGLE_REGION = "all"
KEYS = ["region", "month"]


def read_record(
    tables: Sequence[tuple[str | None, Table]],
    study: Study,
    required: Sequence[str],
    optional: Sequence[str] = (),
) -> pd.DataFrame:
    """A column for each of those roles that is found; the target's has its index's name.

    Each table comes with the variable that the user said it holds, or None. Rows are indexed by
    region and month, and sorted.
    """
    roles = list(dict.fromkeys([*required, *optional]))
    found: dict[str, pd.Series] = {}
    index_name = ""
    for variable, table in tables:
        headers = _value_headers(table, variable, roles, study)
        if repeated := headers.keys() & found.keys():
            raise InputError(f"{table.origin} repeats the {min(repeated)} of an earlier file.")
        if "target" in headers:
            index_name = _index_name(f"{variable} {headers['target']}", study)
        if headers:
            found |= dict(_monthly_values(table, headers, study).items())

    for role in required:
        if role not in found:
            origins = ", ".join(table.origin for _, table in tables)
            raise missing(role, [h for _, t in tables for h in t.headers], study.columns, origins)
    if index_name in roles:
        raise InputError(f"'{index_name}' is the target, so it cannot be one of the drivers.")
    if not found:
        return pd.DataFrame()
    record = pd.DataFrame({role: found[role] for role in roles if role in found})
    return _chosen_regions(record.rename(columns={"target": index_name}).sort_index(), study)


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
    table: Table, variable: str | None, roles: Sequence[str], study: Study
) -> dict[str, str]:
    def header_of(role: str) -> str | None:
        return find(role, table.headers, study.columns, table.origin)

    if variable is None:
        return {role: header for role in roles if (header := header_of(role))}
    indices = ("spei",) if study.drought else INDICES
    role = "target" if variable in indices else variable
    if role not in roles:
        known = ", ".join(name for r in roles for name in (indices if r == "target" else [r]))
        raise InputError(f"In VARIABLE=FILE, the variable is one of {known}; got '{variable}'.")
    keys = ("", "year", header_of("date"), header_of("region"))
    others = [header for header in table.headers if header not in keys]
    if plain(variable) in others:
        return {role: plain(variable)}
    if header := others[0] if len(others) == 1 else header_of(role):
        return {role: header}
    raise missing(role, table.headers, study.columns, table.origin)


def _monthly_values(table: Table, headers: dict[str, str], study: Study) -> pd.DataFrame:
    date = find("date", table.headers, study.columns, table.origin)
    region = find("region", table.headers, study.columns, table.origin)
    if date is None:
        raise missing("date", table.headers, study.columns, table.origin)
    if region is None and study.columns.region:
        raise missing("region", table.headers, study.columns, table.origin)

    numbers = cells.numbers(table, list(headers.values()))
    rows = pd.DataFrame({role: numbers[header] for role, header in headers.items()})
    rows["month"] = cells.months(table, date)
    rows["region"] = cells.required_names(table, region) if region else SINGLE_REGION
    rows = rows.drop_duplicates()
    if (again := rows.duplicated(KEYS)).any():
        line = again.idxmax()
        month = month_label(rows["month"][line])
        raise InputError(
            f"{table.origin}, row {line}: {rows['region'][line]} has {month} twice, with "
            "different values. Keep one row for each region and month."
            if region
            else f"{table.origin}, row {line}: {month} comes twice and there is no region "
            "column. Keep one row a month, or name the column with --set columns.region=HEADER."
        )
    return rows.set_index(KEYS)


def _chosen_regions(record: pd.DataFrame, study: Study) -> pd.DataFrame:
    if study.regions is None:
        return record
    present = record.index.get_level_values("region")
    chosen = [unicodedata.normalize("NFC", region) for region in study.regions]
    for region in chosen:
        if region not in present:
            known = ", ".join(present.unique()[:20])
            raise InputError(f"No region '{region}' in the data, which has: {known}.")
    return record[present.isin(chosen)]
