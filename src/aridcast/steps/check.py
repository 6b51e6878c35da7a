"""Show what aridcast understands of some files. Neither MLflow nor Keras is loaded."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from aridcast.data.columns import INDICES
from aridcast.data.extract import Column, Source
from aridcast.data.months import as_dates
from aridcast.data.quality import check_units, checked_index
from aridcast.data.reader import joined, read_columns
from aridcast.data.sources import Data, is_given, load_sources, source_paths
from aridcast.errors import InputError, some_of
from aridcast.features.folds import make_folds
from aridcast.records import panel_from
from aridcast.records.drought import spei_headers
from aridcast.reporting.data_summary import column_table, data_summary, region_table, split_summary
from aridcast.reporting.out_folder import check_outputs, write_file
from aridcast.reporting.tables import to_csv
from aridcast.settings import Study
from aridcast.study_files import FilePath, Overrides, as_mapping, flatten, load_study

log = logging.getLogger(__name__)

WEATHER = ("precipitation", "temperature", "tmin", "tmax", "pet", "balance")


@dataclass(frozen=True, eq=False)
class CheckResult:
    """``table`` is the record, tidy. ``split`` is how a study would divide it, or why none can."""

    table: pd.DataFrame
    columns: pd.DataFrame
    regions: pd.DataFrame
    split: str


def check(data: Data, *, set: Overrides = None, out: FilePath | None = None) -> CheckResult:
    """Read the data as a study would. ``out`` is a file for the tidy table."""
    if not is_given(data):
        raise InputError("Give the files to check with --data.")
    check_outputs([out], source_paths(data))
    settings = dict(flatten(as_mapping(set)))
    general = {key: value for key, value in settings.items() if not key.startswith("drought")}
    studies = {
        "vegetation": load_study("vegetation", general),
        "drought": load_study("drought", settings),
    }
    study = studies["vegetation"]
    sources = load_sources(data, study)
    indices = _indices(sources, **studies)
    others = dict.fromkeys(
        [*WEATHER, *study.drivers, *["valid_pixels"] * bool(study.quality.min_valid_pixels)]
    )
    columns = indices + read_columns(
        sources, study, [role for role in others if role not in INDICES]
    )
    if not columns:
        raise InputError(
            f"No variable was found among {some_of(sources[0].table.headers)}. Say what a "
            "file holds, as in --data precipitation=FILE, or --set columns.target=HEADER."
        )
    record = joined(columns, study)
    for name in dict.fromkeys(column.variable for column in indices):
        record[name] = checked_index(record, name, study.quality)
    check_units(record)

    table = _tidy(record.drop(columns="valid_pixels", errors="ignore"))
    name = "vegetation" if table.columns.intersection(INDICES).size else "drought"
    result = CheckResult(
        table, column_table(columns), region_table(table), _split(sources, name, studies[name])
    )
    log.info("%s\n\n%s", data_summary(result.columns, result.regions, table), result.split)
    if out:
        write_file(out, to_csv(table))
    return result


def _indices(sources: Sequence[Source], vegetation: Study, drought: Study) -> list[Column]:
    """The target that the settings name, or else each index that the data have."""
    assert drought.drought
    named = vegetation.columns.target
    is_spei = any("spei" in header.casefold() for header in named or ())
    wanted = [
        (vegetation, ("evi",)),
        (vegetation, ("ndvi",)),
        (drought, spei_headers(drought.drought)),
    ]
    if named:
        wanted = [(drought if is_spei else vegetation, named)]
    found = []
    for study, headers in wanted:
        columns = study.columns.model_copy(update={"target": headers})
        found += read_columns(sources, study.model_copy(update={"columns": columns}), ["target"])
    if named and not found:
        raise InputError(f"No column '{named[0]}' among {some_of(sources[0].table.headers)}.")
    return found


def _tidy(record: pd.DataFrame) -> pd.DataFrame:
    """Every month from each region's first to its last."""
    parts = {
        region: rows.droplevel("region").reindex(range(rows.index[0][1], rows.index[-1][1] + 1))
        for region, rows in record.groupby("region")
    }
    table = pd.concat(parts, names=["region", "month"]).reset_index()
    table.insert(0, "date", as_dates(table.pop("month").to_numpy()))
    return table.rename(columns=lambda name: "spei" if name.startswith("spei_") else name)


def _split(sources: Sequence[Source], name: str, study: Study) -> str:
    records = logging.getLogger("aridcast.data.quality")
    # It has said what it drops already.
    records.disabled = True
    try:
        panel = panel_from(sources, study)
        folds = make_folds(panel, study.split, study.cv)
    except InputError as error:
        return f"The {name} study cannot run on these data alone. {error}"
    finally:
        records.disabled = False
    return f"The {name} study would predict {panel.index_name}. {split_summary(folds)}"
