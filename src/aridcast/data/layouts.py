"""Tables of other shapes, as one row for each date and region."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aridcast.data.columns import plain
from aridcast.data.months import CALENDAR_MONTHS
from aridcast.data.table import Table
from aridcast.errors import InputError

VALUE = "value"
VARIABLE_HEADERS = ("parameter", "variable", "band")
MOST_VARIABLES = 100
_MONTH_NAMES = "|".join(name for name in CALENDAR_MONTHS if name.isalpha())
_MONTH = rf"(?:{_MONTH_NAMES}|0?[1-9]|1[0-2])"
_YEAR = r"(?:18|19|20)\d\d"
_DATED = re.compile(
    rf"(?:([a-z]\w*?)_|x)??({_YEAR}_?(?:{_MONTH_NAMES}|[01]\d)(?:_?[0-3]\d)?|{_YEAR}_{_MONTH}"
    rf"|(?:(?:0?[1-9]|[1-3]\d)_){{1,2}}{_YEAR}|(?:{_MONTH_NAMES})_?(?:{_YEAR}|\d\d))(?:_00_00_00)?(?:_(\w*[a-z]\w*))?"
)


def has_month_columns(headers: Sequence[str]) -> bool:
    return bool(_calendar_columns(headers) or _dated_columns(headers))


def lengthened(table: Table) -> Table:
    """Columns of months become rows, and a column that names variables becomes their columns."""
    if months := _calendar_columns(table.headers):
        table = _melted(table, {"month": months})
    elif dated := _dated_columns(table.headers):
        labels = {"date": {position: parts[2] for position, parts in dated.items()}}
        if any(parts[1] or parts[3] for parts in dated.values()):
            labels["variable"] = {n: parts[1] or parts[3] or VALUE for n, parts in dated.items()}
        table = _melted(table, labels)
    naming = next((header for header in VARIABLE_HEADERS if header in table.headers), None)
    if naming is None or VALUE not in table.headers:
        return table
    names = table.text(naming, lambda text: text.map(plain))
    if names.nunique() > MOST_VARIABLES:
        raise InputError(f"{table.origin} names over {MOST_VARIABLES} variables in '{naming}'.")
    columns = {name: table.cells[VALUE].where(names == name) for name in names.unique()}
    cells = table.cells.drop(columns=[naming, VALUE])
    return replace(table, cells=pd.concat([cells, pd.DataFrame(columns)], axis=1))


def by_region(table: Table, keys: Sequence[str]) -> Table:
    """Each column but the ``keys`` is a region's."""
    named = enumerate(zip(table.headers, table.written, strict=True))
    regions = {
        n: written for n, (header, written) in named if header not in keys and written.strip()
    }
    return _melted(table, {"region": regions})


def _calendar_columns(headers: Sequence[str]) -> dict[int, str]:
    months = {n: header for n, header in enumerate(headers) if header in CALENDAR_MONTHS}
    # Numbers beside a column of months, or past twelve, are regions or days.
    others = {"month", "mo", "date", "13"}.intersection(headers)
    return months if "year" in headers and len(months) >= 6 and not others else {}


def _dated_columns(headers: Sequence[str]) -> dict[int, re.Match[str]]:
    dated = {n: parts for n, header in enumerate(headers) if (parts := _DATED.fullmatch(header))}
    is_long = {"date", "system_time_start"}.intersection(headers)
    return dated if len(dated) >= max(3, len(headers) / 2) and not is_long else {}


def _melted(table: Table, labels: Mapping[str, Mapping[int, str]]) -> Table:
    """``labels`` has new columns, each with its cell for every position that is to be melted."""
    positions, cells = list(next(iter(labels.values()))), table.cells
    kept = cells.iloc[:, np.setdiff1d(np.arange(cells.shape[1]), positions)]
    long = kept.iloc[np.tile(np.arange(len(cells)), len(positions))].reset_index(drop=True)
    for header, names in labels.items():
        long[header] = np.repeat(list(names.values()), len(cells))
    long[VALUE] = pd.concat([cells.iloc[:, position] for position in positions], ignore_index=True)
    return replace(table, cells=long, lines=pd.Series(np.tile(cells.index, len(positions))))
