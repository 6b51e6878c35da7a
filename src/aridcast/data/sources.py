"""Where a study's data come from: files, a DataFrame, a pinned download or the simulator."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TypeAlias
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pooch

from aridcast.data.panel import Panel, Series
from aridcast.data.quality import control_quality
from aridcast.data.reader import read_record
from aridcast.data.simulator import simulated_sample
from aridcast.data.table import Table, from_frame, read_csv
from aridcast.errors import InputError
from aridcast.settings import Download, Study
from aridcast.study_files import FilePath

Data: TypeAlias = FilePath | pd.DataFrame | Sequence[FilePath] | None

SIMULATED = "simulated"


def load_panel(data: Data, study: Study) -> Panel:
    """The data given, or else the study's own source."""
    simulated = not is_given(data) and study.source == SIMULATED
    if simulated:
        data = simulated_sample()
    elif not is_given(data):
        if not isinstance(study.source, Download):
            raise InputError("This study has no data of its own. Give a file with --data.")
        data = _download(study.source)

    tables: list[tuple[str | None, Table]]
    if isinstance(data, pd.DataFrame):
        tables = [(None, from_frame(data))]
    else:
        tables = [
            (variable, read_csv(path, study.encoding, study.columns))
            for variable, path in _files(data)
        ]
    return control_quality(read_record(tables, study), study.quality, simulated=simulated)


def load_recent(data: Data, study: Study, trained_on: Panel, window: int) -> Panel:
    """Other months of the regions that a model was trained on, after its own earlier months."""
    panel = load_panel(data, study)
    # Less than a year would hide wrong units.
    needed = max(window, 12)
    if panel.target != trained_on.target:
        raise InputError(f"The model predicts {trained_on.target}; the data hold {panel.target}.")
    for region, series in panel.series.items():
        if region not in trained_on.series:
            known = ", ".join(list(trained_on.series)[:20])
            raise InputError(f"The model was not trained on '{region}'. It knows: {known}.")
        if len(series.values) < needed:
            raise InputError(
                f"{region} has {len(series.values)} months; the model needs the last {needed}."
            )
    joined = {region: _joined(trained_on.series[region], s) for region, s in panel.series.items()}
    return replace(trained_on, series=joined)


def _joined(older: Series, newer: Series) -> Series:
    earlier = older.at(np.arange(older.start, newer.start))
    return Series(min(older.start, newer.start), np.concatenate([earlier, newer.values]))


def is_given(data: Data) -> bool:
    return isinstance(data, pd.DataFrame) or bool(data)


def source_stem(data: Data, study: Study) -> str | None:
    """A short name for the data, where they have one."""
    if not is_given(data):
        return _file_name(study.source).stem if isinstance(study.source, Download) else study.source
    if isinstance(data, pd.DataFrame) or len(files := _files(data)) > 1:
        return None
    return files[0][1].stem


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
