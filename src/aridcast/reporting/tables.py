"""Tables as CSV that a spreadsheet opens safely."""

from pathlib import Path

import pandas as pd

from aridcast.data.months import as_dates
from aridcast.data.panel import Panel

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = r"'*[=+\-@]"
_USER_TEXT = ("region", "scenario", "variable", "model")

SIMULATED_NOTE = "These are simulated data: the numbers describe no real place."


def to_csv(table: pd.DataFrame) -> str:
    escaped = {
        column: table[column].astype(str).str.replace(f"^({_FORMULA})", r"'\1", regex=True)
        for column in table.columns.intersection(_USER_TEXT)
    }
    return str(table.assign(**escaped).to_csv(index=False, lineterminator="\n"))


def read_csv(path: Path) -> pd.DataFrame:
    """The inverse of ``to_csv``."""
    text = dict.fromkeys((*_USER_TEXT, "lags", "period", "baseline"), str)
    table = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    for column in table.columns.intersection(_USER_TEXT):
        table[column] = table[column].replace(f"^'({_FORMULA})", r"\1", regex=True)
    for column in table.columns.intersection(["date", "start", "end"]):
        table[column] = pd.to_datetime(table[column])
    return table


def as_text(table: pd.DataFrame) -> str:
    return str(table.to_string(index=False, float_format="{:.4f}".format))


def labelled(table: pd.DataFrame, *, simulated: bool) -> pd.DataFrame:
    return table.assign(data="simulated") if simulated else table


def target_table(panel: Panel) -> pd.DataFrame:
    parts = (
        pd.DataFrame({"date": as_dates(s.months), "region": region, "value": s.values[:, 0]})
        for region, s in panel.series.items()
    )
    return pd.concat(parts, ignore_index=True)
