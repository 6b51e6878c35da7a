"""Where a study's data come from: files, a DataFrame, a pinned download or the simulator."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import TypeAlias
from urllib.parse import urlsplit

import pandas as pd
import pooch

from aridcast.data.simulator import simulated_sample
from aridcast.data.table import Table, from_frame, read_csv
from aridcast.errors import InputError
from aridcast.settings import Download, Study
from aridcast.study_files import FilePath

Data: TypeAlias = FilePath | pd.DataFrame | Sequence[FilePath] | None

SIMULATED = "simulated"
# Of the simulated sample in a drought study.
DROUGHT_YEARS, LATITUDE = 120, 35.0


def load_tables(data: Data, study: Study) -> list[tuple[str | None, Table]]:
    """The data given, or else the study's own source, each with any variable it was given as."""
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
        return [(None, from_frame(data))]
    return [(name, read_csv(path, study.encoding, study.columns)) for name, path in _files(data)]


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
        labelled = re.fullmatch(r"(\w+)=(.+)", str(entry))
        if labelled and not os.path.exists(entry):
            files.append((labelled[1], Path(labelled[2]).expanduser()))
        else:
            files.append((None, Path(entry).expanduser()))
    return files


def _file_name(source: Download) -> PurePosixPath:
    return PurePosixPath(urlsplit(source.url).path)


def _download(source: Download) -> Path:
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
