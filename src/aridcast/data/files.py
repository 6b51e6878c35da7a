"""Text, Excel and Parquet files as tables."""

import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from aridcast.data.columns import missing, plain, wanted_headers
from aridcast.data.layouts import has_month_columns
from aridcast.data.table import Table, from_frame, from_rows
from aridcast.errors import InputError
from aridcast.settings import Study

DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 50
MOST_MEGABYTES = 200
MOST_CELLS = 50_000_000


def read_tables(path: Path, study: Study, key: str = "date") -> list[Table]:
    """One for each sheet that has data. The header is the row that names the ``key`` column."""
    suffix = path.suffix.lower()
    try:
        _check_size(path, path.stat().st_size)
        if suffix in (".xls", ".ods", ".zip", ".gz"):
            raise InputError(f"{path.name} cannot be read as it is. Save it as .csv or .xlsx.")
        if suffix == ".parquet":
            return _read_parquet(path)
        return (_read_workbook if suffix in (".xlsx", ".xlsm") else _read_text)(path, study, key)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def _check_size(path: Path, size: int) -> None:
    if size > MOST_MEGABYTES * 1e6:
        raise InputError(f"{path} holds more than the limit of {MOST_MEGABYTES} MB.")


def _read_text(path: Path, study: Study, key: str) -> list[Table]:
    def split(lines: Iterable[str], delimiter: str) -> dict[int, list[str]]:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return {reader.line_num: row for row in reader if "".join(row).strip()}  # noqa: B035

    try:
        text = path.read_text(study.encoding).removeprefix("\ufeff")
        top = list(itertools.islice(io.StringIO(text), MOST_TITLE_LINES))
        places = [(line, mark) for line in range(1, len(top) + 1) for mark in DELIMITERS]
        readings = [split([top[line - 1]], mark).get(1, []) for line, mark in places]
        line, delimiter = places[_header_among(readings, path.name, study, key)]
        return [from_rows(path.name, split(io.StringIO(text), delimiter), line)]
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path.name} is not {study.encoding} text. Save it as CSV UTF-8, or name its "
            "encoding, as in --set encoding=cp1252 or --set encoding=utf-16."
        ) from None
    except csv.Error as error:
        raise InputError(f"{path.name} is not valid CSV: {error}.") from None


def _read_workbook(path: Path, study: Study, key: str) -> list[Table]:
    try:
        with zipfile.ZipFile(path) as packed:
            _check_size(path, sum(part.file_size for part in packed.infolist()))
        # Its warnings are of styles and charts, which are not read.
        with warnings.catch_warnings(action="ignore"):
            sheets = pd.read_excel(
                path, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"{path.name} is not an Excel workbook: {error}.") from None
    found, faults = [], []
    for name, sheet in sheets.items():
        cells = sheet.fillna("").to_numpy().tolist()
        rows = {line: row for line, row in enumerate(cells, start=1) if "".join(row).strip()}
        origin = f"{path.name}, sheet {name}" if len(sheets) > 1 else path.name
        try:
            line = list(rows)[
                _header_among([*rows.values()][:MOST_TITLE_LINES], origin, study, key)
            ]
            found.append(replace(from_rows(origin, rows, line), sheet=name))
        except InputError as error:
            faults.append(error)
    if not found:
        raise faults[0]
    return found if len(found) > 1 else [replace(found[0], sheet="")]


def _read_parquet(path: Path) -> list[Table]:
    from pyarrow import ArrowException, parquet

    try:
        stored = parquet.read_metadata(path)
        if stored.num_rows * stored.num_columns > MOST_CELLS:
            raise InputError(f"{path} holds more than the limit of {MOST_CELLS:,} cells.")
        return [from_frame(pd.read_parquet(path), path.name)]
    except ArrowException as error:
        raise InputError(f"{path.name} is not a Parquet file: {error}") from None


def _header_among(rows: Sequence[Sequence[str]], origin: str, study: Study, key: str) -> int:
    """The position of the row that can be the header, and has the most cells."""
    readings = [[plain(cell) for cell in row] for row in rows]
    sizes = [sum(map(bool, headers)) for headers in readings]
    if not any(sizes):
        raise InputError(f"{origin} is empty.")
    wanted, ranks = set(wanted_headers(key, study.columns)), {}
    for position, headers in enumerate(readings):
        if wanted.intersection(headers):
            # Ahead of a row of values, though its column of row numbers may have no name.
            ranks[position] = sizes[position] + 1.5
        elif key == "date" and has_month_columns(headers):
            ranks[position] = sizes[position]
    if ranks:
        return max(ranks, key=ranks.__getitem__)
    raise missing(key, readings[sizes.index(max(sizes))], study.columns, origin)
