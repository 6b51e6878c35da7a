"""Tables as CSV that a spreadsheet opens safely."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from aridcast.errors import InputError
from aridcast.study_files import FilePath

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = r"'*[=+\-@]"
_USER_TEXT = ("region", "scenario")


def to_csv(table: pd.DataFrame) -> str:
    escaped = {
        column: table[column].str.replace(f"^({_FORMULA})", r"'\1", regex=True)
        for column in table.columns.intersection(_USER_TEXT)
    }
    return str(table.assign(**escaped).to_csv(index=False, lineterminator="\n"))


def read_csv(path: Path) -> pd.DataFrame:
    """The inverse of ``to_csv``, for a table with dates and regions."""
    table = pd.read_csv(path, dtype={"region": str}, keep_default_na=False, parse_dates=["date"])
    return table.assign(region=table.region.replace(f"^'({_FORMULA})", r"\1", regex=True))


def labelled(table: pd.DataFrame, *, simulated: bool) -> pd.DataFrame:
    return table.assign(data="simulated") if simulated else table


def check_writable(out: FilePath | None) -> None:
    """Refuse a folder that cannot be written before the work, not after it."""
    if out is None:
        return
    folder = Path(out).expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write to {out}: {nearest} is not a writable folder.")


def write_tables(tables: Mapping[str, pd.DataFrame], out: FilePath | None) -> None:
    if out is None:
        return
    folder = Path(out).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            (folder / f"{name}.csv").write_text(to_csv(table), "utf-8", newline="")
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename}: {error.strerror}. The tables are kept in MLflow."
        ) from None
