"""Where a study's data come from: files, a DataFrame, a pinned download or the simulator."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import TypeAlias
from urllib.parse import urlsplit

import pandas as pd

from aridcast.data.columns import plain
from aridcast.data.extract import Source
from aridcast.data.files import read_tables
from aridcast.data.layouts import lengthened
from aridcast.data.netcdf import is_netcdf, read_netcdf
from aridcast.data.power import with_power_facts
from aridcast.data.reader import VARIABLES, variable_named
from aridcast.data.simulator import simulated_sample
from aridcast.data.table import Table, from_frame
from aridcast.errors import InputError
from aridcast.settings import Download, Study
from aridcast.study_files import FilePath

Data: TypeAlias = FilePath | pd.DataFrame | Sequence[FilePath] | None

SIMULATED = "simulated"
REGION_LABEL = "region:"
# Of the simulated sample in a drought study.
DROUGHT_YEARS, LATITUDE = 120, 35.0


def load_sources(data: Data, study: Study) -> list[Source]:
    """The data given, or else the study's own source."""
    if is_simulated(data, study):
        data = (
            simulated_sample(DROUGHT_YEARS).assign(latitude=LATITUDE)
            if study.drought
            else simulated_sample()
        )
    elif not is_given(data):
        if not isinstance(study.source, Download):
            raise InputError("This study has no data of its own. Give a file with --data.")
        data = _download(study.source)
    if isinstance(data, pd.DataFrame):
        return [_source(from_frame(data), None)]
    return [_source(table, label) for label, path in _files(data) for table in _tables(path, study)]


def _tables(path: Path, study: Study) -> list[Table]:
    return [read_netcdf(path, study)] if is_netcdf(path) else read_tables(path, study)


def _source(table: Table, label: str | None) -> Source:
    """Among several sheets, one's name may say what it holds."""
    table = with_power_facts(lengthened(table))
    if label and label.startswith(REGION_LABEL):
        return Source(
            table, region=unicodedata.normalize("NFC", label.removeprefix(REGION_LABEL).strip())
        )
    if label:
        return Source(table, variable_named(plain(label)))
    sheet = variable_named(plain(table.sheet))
    return Source(table, sheet if sheet in VARIABLES else None)


def is_simulated(data: Data, study: Study) -> bool:
    return not is_given(data) and study.source == SIMULATED


def is_given(data: Data) -> bool:
    return isinstance(data, pd.DataFrame) or bool(data)


def source_stem(data: Data, study: Study) -> str | None:
    """A short name for the data, where they have one."""
    if not is_given(data):
        return _file_name(study.source).stem if isinstance(study.source, Download) else study.source
    if isinstance(data, pd.DataFrame) or len(files := _files(data)) > 1:
        return None
    return files[0][1].stem


def source_paths(data: Data) -> list[Path]:
    return [] if isinstance(data, pd.DataFrame) else [path for _, path in _files(data)]


def _files(data: Data) -> list[tuple[str | None, Path]]:
    files: list[tuple[str | None, Path]] = []
    for entry in [data] if isinstance(data, str | os.PathLike) else data or ():
        labelled = re.fullmatch(rf"(\w+|{REGION_LABEL}[^=]+)=(.+)", str(entry))
        if labelled and not os.path.exists(entry):
            files.append((labelled[1], Path(labelled[2]).expanduser()))
        else:
            files.append((None, Path(entry).expanduser()))
    return files


def _file_name(source: Download) -> PurePosixPath:
    return PurePosixPath(urlsplit(source.url).path)


def _download(source: Download) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    name = _file_name(source).name
    try:
        return Path(
            pooch.retrieve(source.url, f"sha256:{source.sha256}", name, pooch.os_cache("aridcast"))
        )
    except OSError as error:
        problem = f"could not be downloaded ({type(error).__name__})"
    except ValueError:
        problem = "does not match its pinned checksum"
    raise InputError(f"{source.url} {problem}. Give a copy of the file with --data.")
