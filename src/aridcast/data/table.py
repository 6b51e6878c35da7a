"""A CSV file or DataFrame as a table of cells under plain headers."""

import csv
import io
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from aridcast.data.columns import missing, plain, wanted_headers
from aridcast.errors import InputError
from aridcast.settings import Columns

DELIMITERS = ",;\t|"
MOST_TITLE_LINES = 50
MOST_MEGABYTES = 200


@dataclass(frozen=True, eq=False)
class Table:
    """``cells`` is indexed by line number, for messages."""

    origin: str
    cells: pd.DataFrame
    written: tuple[str, ...]  # the headers as they were

    @property
    def headers(self) -> list[str]:
        return list(self.cells.columns)

    def text(self, header: str, tidy: Callable[[pd.Series], pd.Series] | None = None) -> pd.Series:
        """Cells repeat, so each distinct one is converted and tidied once."""
        codes, distinct = pd.factorize(self.cells[header], use_na_sentinel=False)
        text = pd.Series(distinct).astype("str").fillna("").str.strip()
        return (tidy(text) if tidy else text).take(codes).set_axis(self.cells.index)

    def fault(self, header: str, wrong: pd.Series, rule: str) -> InputError:
        """An error that points at the first cell marked ``wrong``."""
        line = wrong.idxmax()
        value = str(self.cells[header][line])[:60]
        return InputError(f"{self.origin}, row {line}, column '{header}': '{value}' {rule}.")


def from_frame(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise InputError("The DataFrame has no rows.")
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    cells = frame.reset_index(levels).rename(columns=plain).set_axis(range(1, len(frame) + 1))
    return Table("the DataFrame", cells, tuple(map(str, [*levels, *frame])))


def read_csv(path: Path, encoding: str, columns: Columns, key: str = "date") -> Table:
    """The header is the row that names the ``key`` column."""
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise InputError(f"{path} is larger than the limit of {MOST_MEGABYTES} MB.")
        text = path.read_text(encoding).removeprefix("\ufeff")
        header_line, delimiter = _find_header(text, key, columns, path.name)
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = {reader.line_num: row for row in reader if "".join(row).strip()}  # noqa: B035
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path.name} is not {encoding} text. Save it as CSV UTF-8, or name its encoding, "
            "as in --set encoding=cp1252 or --set encoding=utf-16."
        ) from None
    except csv.Error as error:
        raise InputError(f"{path.name} is not valid CSV: {error}.") from None

    header = rows[header_line]
    width = len(header)
    rows = {line: row for line, row in rows.items() if line > header_line and row != header}
    if not rows:
        raise InputError(f"{path.name} has a header and no rows.")
    for line, row in rows.items():
        if "".join(row[width:]).strip():
            raise InputError(
                f"{path.name}, row {line}: {len(row)} cells under {width} headers. "
                f"Put quotes around any value that holds '{delimiter}'."
            )
    cells = [(row + [""] * width)[:width] for row in rows.values()]
    return Table(
        path.name, pd.DataFrame(cells, list(rows), [plain(name) for name in header]), tuple(header)
    )


def _find_header(text: str, key: str, columns: Columns, origin: str) -> tuple[int, str]:
    """The line number and delimiter of the row that names the key column among the most cells."""
    key_headers = set(wanted_headers(key, columns))
    lines = list(itertools.islice(io.StringIO(text), MOST_TITLE_LINES))
    readings = [
        ([plain(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])], n, delimiter)
        for n, line in enumerate(lines, start=1)
        for delimiter in DELIMITERS
    ]
    readings.sort(key=lambda reading: -sum(map(bool, reading[0])))
    if not readings or not any(readings[0][0]):
        raise InputError(f"{origin} is empty.")
    for headers, number, delimiter in readings:
        if key_headers.intersection(headers):
            return number, delimiter
    raise missing(key, readings[0][0], columns, origin)
