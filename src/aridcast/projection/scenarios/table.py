"""Tables of changes: a row for each scenario, climate model, region, period and calendar month.

An empty region is every region, and an empty baseline is the record's own climate.
"""

import difflib
from pathlib import Path

import pandas as pd

from aridcast.data import cells
from aridcast.data.columns import find
from aridcast.data.files import read_tables
from aridcast.data.table import Table
from aridcast.errors import InputError
from aridcast.settings import Scenario, Study

KEYS = ["scenario", "model", "region", "baseline", "period", "month"]
HEADERS = {
    "model": ("model", "climate_model", "gcm", "source_id"),
    "baseline": ("baseline", "baseline_period", "reference_period"),
    "period": ("period", "future_period", "by", "year"),
    "month": ("month",),
    "delta_t": ("delta_t", "delta_t_c", "warming", "warming_c"),
    "precip_ratio": ("precip_ratio", "precipitation_ratio", "rain_ratio"),
    "rain_percent": ("rain_percent", "precip_percent", "precipitation_percent"),
}
MOST_WARMING = 20


def inline_changes(scenario: Scenario) -> pd.DataFrame:
    keys = scenario.name, "", "", "", str(scenario.by), range(1, 13)
    changes = {"delta_t": scenario.warming, "precip_ratio": 1 + scenario.rain_percent / 100}
    return pd.DataFrame(dict(zip(KEYS, keys, strict=True)) | changes).astype({"delta_t": float})


def read_changes(path: Path, study: Study) -> pd.DataFrame:
    table, *_ = read_tables(path, study, key="scenario")
    found = {r: h for r, usual in HEADERS.items() for h in usual[::-1] if h in table.headers}
    for role in ("scenario", "region"):
        if header := find(role, table.headers, study.columns, table.origin):
            found[role] = header
    _check_headers(table, found)
    rows = _changes(table, found)
    rows["scenario"] = cells.required_names(table, found["scenario"])
    rows["model"] = table.text(found["model"]) if "model" in found else ""
    rows["region"] = cells.names(table, found["region"]) if "region" in found else ""
    for role, default in (("baseline", ""), ("period", str(Scenario.model_fields["by"].default))):
        rows[role] = _periods(table, found[role], default) if role in found else default
    if "month" in found:
        rows["month"] = cells.calendar_months(table, "month")
    else:
        rows = rows.join(pd.Series(range(1, 13), name="month").to_frame(), how="cross").set_axis(
            rows.index.repeat(12)
        )
    rows = rows.drop_duplicates()
    _check_complete(rows, table.origin)
    return rows[[*KEYS, "delta_t", "precip_ratio"]]


def _check_headers(table: Table, found: dict[str, str]) -> None:
    """A misspelt column would silently leave out a change, or the years that it counts from."""
    if twice := [header for header in found.values() if table.headers.count(header) > 1]:
        raise InputError(f"{table.origin} has two columns named '{twice[0]}'. Remove one.")
    absent = [
        usual for role in ("baseline", "period") if role not in found for usual in HEADERS[role]
    ]
    lacks_change = "delta_t" not in found or not {"precip_ratio", "rain_percent"} & found.keys()
    for header in table.headers:
        if header and header not in found.values() and table.headers.count(header) == 1:
            numeric = table.text(header).str.fullmatch(r"[-+−\d.,%]+").all()
            if (numeric and lacks_change) or difflib.get_close_matches(header, absent):
                raise InputError(
                    f"{table.origin} has an unknown column '{header}'. Remove it, or give it one "
                    f"of these names: region, {', '.join(HEADERS)}."
                )


def _changes(table: Table, found: dict[str, str]) -> pd.DataFrame:
    roles = [role for role in ("delta_t", "precip_ratio", "rain_percent") if role in found]
    if not roles or {"precip_ratio", "rain_percent"} <= set(roles):
        raise InputError(
            f"{table.origin} needs delta_t in °C, or one of precip_ratio and rain_percent, or both."
        )
    numbers = cells.numbers(table, [found[role] for role in roles])
    rows = pd.DataFrame({"delta_t": 0.0, "precip_ratio": 1.0}, index=table.cells.index)
    for role in roles:
        values = numbers[found[role]]
        if role == "delta_t":
            wrong, rule = ~(values.abs() <= MOST_WARMING), "is not a change in °C"
        elif role == "rain_percent":
            wrong, rule = ~(values >= -100), "is not a change in percent"
            role, values = "precip_ratio", 1 + values / 100
        else:
            wrong = ~(values >= 0) | (not 0.25 < values.median() < 4)
            rule = "is not a ratio near 1. For a change in percent, name the column rain_percent"
        if wrong.any():
            header = found.get(role) or found["rain_percent"]
            raise table.fault(header, wrong, rule)
        rows[role] = values
    return rows


def _periods(table: Table, header: str, default: str) -> pd.Series:
    periods = table.text(header).str.replace(r"(?<=\d)\D+(?=\d)", "-", regex=True)
    ordered = periods.str[:4] <= periods.str[-4:]
    if (wrong := ~(periods.str.fullmatch(r"[12]\d{3}(-[12]\d{3})?|") & ordered)).any():
        raise table.fault(header, wrong, "is not a year, or years such as 1981-2010")
    return periods.replace("", default)


def _check_complete(rows: pd.DataFrame, origin: str) -> None:
    def fault(wrong: pd.Series, problem: str) -> InputError:
        first = rows[wrong.to_numpy()]
        names = ", ".join(filter(None, first.iloc[0][["scenario", "model", "region"]]))
        return InputError(f"{origin}, row {first.index[0]}: {names} {problem}.")

    if (again := rows.duplicated(KEYS)).any():
        raise fault(again, "comes twice for one period and month, with different changes")
    if (short := rows.groupby(KEYS[:-1]).month.transform("size") < 12).any():
        raise fault(short, "lacks some calendar months")
    if (mixed := rows.groupby(KEYS[:3]).baseline.transform("nunique") > 1).any():
        raise fault(mixed, "has several baselines")
    middle = rows.period.str[:4].astype(int) + rows.period.str[-4:].astype(int)
    order = rows.assign(middle=middle).sort_values("period").drop_duplicates(KEYS[:-1])
    if (order.groupby(KEYS[:3]).middle.diff() <= 0).any():
        raise InputError(f"{origin} has a period that lies within another. Keep one of them.")
