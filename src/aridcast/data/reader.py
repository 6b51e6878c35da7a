"""Tables of any layout, joined on region and calendar month into one record."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from aridcast.data.columns import INDICES, SINGLE_REGION, USUAL_HEADERS, missing
from aridcast.data.extract import Column, Source, columns_of
from aridcast.data.months import month_label
from aridcast.errors import InputError, some_of
from aridcast.settings import Study

VARIABLES = (
    *INDICES,
    "spei",
    "precipitation",
    "temperature",
    "tmin",
    "tmax",
    "pet",
    "balance",
    "valid_pixels",
)


def read_record(
    sources: Sequence[Source], study: Study, required: Sequence[str], optional: Sequence[str] = ()
) -> pd.DataFrame:
    """A column for each of those roles that is found; the target's has its index's name.

    Rows are indexed by region and month, and sorted.
    """
    found = read_columns(sources, study, list(dict.fromkeys([*required, *optional])))
    for role in required:
        if role not in (column.role for column in found):
            origins = ", ".join(source.table.origin for source in sources)
            raise missing(
                role, [h for s in sources for h in s.table.headers], study.columns, origins
            )
    return joined(found, study)


def read_columns(sources: Sequence[Source], study: Study, roles: Sequence[str]) -> list[Column]:
    """In the order of the roles."""
    chosen = set(study.columns.target or ()) & set(INDICES) or set(INDICES)
    found: list[Column] = []
    for source in sources:
        if source.variable not in (None, *VARIABLES, *study.drivers):
            known = ", ".join(dict.fromkeys([*VARIABLES, *study.drivers]))
            raise InputError(
                f"In VARIABLE=FILE, the variable is one of {known}; got '{source.variable}'."
            )
        if source.variable in set(INDICES) - chosen - set(roles):
            continue
        found += columns_of(source, roles, study)
    targets = {column.variable for column in found if column.role == "target"}
    if len(targets) > 1:
        raise InputError(
            f"The data hold both {' and '.join(sorted(targets))}. Choose one, as in "
            f"--set columns.target={min(targets)}."
        )
    if both := targets.intersection(roles):
        raise InputError(f"'{min(both)}' is the target, so it cannot be one of the drivers.")
    return sorted(found, key=lambda column: roles.index(column.role))


def variable_named(name: str) -> str:
    """The variable that a usual header stands for, such as precipitation for rain."""
    return next((v for v in VARIABLES if name in USUAL_HEADERS.get(v, ())), name)


def joined(columns: Sequence[Column], study: Study) -> pd.DataFrame:
    """Files may hold other variables, other regions or other years."""
    if not columns:
        return pd.DataFrame()
    record: dict[str, pd.Series] = {}
    for column in _with_same_regions(columns):
        values = column.values
        if (earlier := record.get(column.variable)) is not None:
            if (differs := (values - earlier).abs() > 1e-9).any():
                region, month = differs.idxmax()
                raise InputError(
                    f"{column.origin} repeats the {column.variable} of an earlier file or sheet, "
                    f"with another value for {region} in {month_label(month)}. If it is another "
                    "region's, give it as --data region:NAME=FILE."
                )
            values = earlier.combine_first(values)
        record[column.variable] = values
    return _chosen_regions(pd.DataFrame(record).sort_index(), study)


def _with_same_regions(columns: Sequence[Column]) -> list[Column]:
    """Names that differ in case or a last full stop are one region, unless they share a month."""
    counts = pd.concat(c.values.groupby("region").size() for c in columns).groupby(
        "region", sort=False
    )
    names = counts.sum().sort_values(ascending=False, kind="stable").index
    same: dict[str, str] = {}
    if SINGLE_REGION in names and len(names) > 1:
        lone = [c for c in columns if list(c.values.index.unique("region")) == [SINGLE_REGION]]
        if lone and len(names) > 2:
            raise InputError(
                f"{lone[0].origin} is one series, and the other data have regions. Name its region "
                "column with --set columns.region=HEADER, or give it as --data region:NAME=FILE."
            )
        same = {SINGLE_REGION: names.drop(SINGLE_REGION)[0]} if lone else {}
    folded = names.str.normalize("NFKC").str.casefold().str.rstrip(".\0")
    for key in folded[folded.duplicated()].unique():
        first, *others = names[folded == key]
        merged = dict.fromkeys(others, first)
        if all(c.values.rename(merged, level="region").index.is_unique for c in columns):
            same |= merged
    return [
        replace(c, values=c.values.rename(same, level="region")) if same else c for c in columns
    ]


def _chosen_regions(record: pd.DataFrame, study: Study) -> pd.DataFrame:
    if study.regions is None:
        return record
    present = record.index.get_level_values("region")
    chosen = [unicodedata.normalize("NFC", region) for region in study.regions]
    for region in chosen:
        if region not in present:
            known = some_of(present.unique())
            raise InputError(f"No region '{region}' in the data, which has: {known}.")
    return record[present.isin(chosen)]
