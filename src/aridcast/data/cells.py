"""Cells as numbers, calendar months and names."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from aridcast.data.months import CALENDAR_MONTHS
from aridcast.data.table import Table

EMPTY = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
FILL_VALUES = (-999, -999.9, -9999, -9999.9, -3000, -32768)
SPACED_THOUSANDS = "(?<=\\d)[ '\u00a0\u202f](?=\\d{3})"


def _number_pattern(decimal: str, grouping: str) -> str:
    decimal, grouping = re.escape(decimal), re.escape(grouping)
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+)"
    return rf"[+-]?(?:{whole}(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][+-]?\d+)?"


def numbers(table: Table, headers: Sequence[str]) -> dict[str, pd.Series]:
    """Columns as floats. The decimal mark is the one that reads more of the table's cells."""
    parsed = {h: table.cells[h].astype(float) for h in headers if _holds_numbers(table.cells[h])}
    texts = {h: table.text(h, _number_text) for h in headers if h not in parsed}

    def unread(marks: tuple[str, str]) -> dict[str, pd.Series]:
        pattern = _number_pattern(*marks)
        return {h: text.notna() & ~text.str.fullmatch(pattern) for h, text in texts.items()}

    readings = {marks: unread(marks) for marks in ((".", ","), (",", "."))}
    decimal, grouping = min(readings, key=lambda m: sum(u.sum() for u in readings[m].values()))
    for header, wrong in readings[decimal, grouping].items():
        if wrong.any():
            raise table.fault(header, wrong, f"is not a number with '{decimal}' as decimal mark")
        parsed[header] = (
            texts[header].str.replace(grouping, "").str.replace(decimal, ".").astype(float)
        )
    return {header: values.mask(values.isin(FILL_VALUES)) for header, values in parsed.items()}


def _holds_numbers(column: pd.Series) -> bool:
    """Not float32, whose 0.1 is meant as the text that it prints as."""
    return column.dtype in (np.float64, np.int64) and not np.isinf(column).any()


def _number_text(text: pd.Series) -> pd.Series:
    text = text.str.replace("−", "-")
    text = text.str.replace(SPACED_THOUSANDS, "", regex=True)
    return text.mask(text.str.casefold().isin(EMPTY))


def calendar_months(table: Table, header: str) -> pd.Series:
    """1 to 12, from numbers or English names."""
    text = table.text(header, lambda t: t.str.casefold().str.replace(r"\.0*$", "", regex=True))
    if (wrong := ~text.isin(CALENDAR_MONTHS)).any():
        raise table.fault(header, wrong, "is not a calendar month, 1 to 12")
    return text.map(CALENDAR_MONTHS).astype(int)


def names(table: Table, header: str) -> pd.Series:
    return table.text(
        header, lambda t: t.str.normalize("NFC").str.replace("[\\s\u00a0]+", " ", regex=True)
    )


def required_names(table: Table, header: str) -> pd.Series:
    found = names(table, header)
    if (found == "").any():
        raise table.fault(header, found == "", f"is empty; every row needs its {header}")
    return found
