"""Write a study file for the user to edit."""

import logging
import os
from pathlib import Path

from aridcast.errors import InputError
from aridcast.reporting.out_folder import check_writable, write_file
from aridcast.study_files import FilePath, load_study, parse_yaml, study_text

log = logging.getLogger(__name__)

# Each is added, as a comment, where the study does not set it.
SUGGESTIONS = {
    "columns": ("Headers that are not found by themselves", "{target: evi_median, region: name}"),
    "units": ("Where they are not mm a month and °C", "{precipitation: mm/day, temperature: K}"),
    "scale_factors": ("For numbers that are stored scaled", "{target: 0.0001}"),
    "encoding": ("Of text files that are not UTF-8", "cp1252"),
    "regions": ("Only some of the regions", "[North, South]"),
    "split": (
        "The last training year, and the first test year",
        "{train_end: 2021, test_start: 2023}",
    ),
    "scenarios": (
        "A list, a table of changes, or a folder of CMIP6 files",
        "[{name: drier, rain_percent: -10, warming: 1.5, by: 2050}]",
    ),
    "seed": ("Another draw of the networks and the weather", "1"),
    "jobs": ("Worker processes, of about 1 GB each", "2"),
}


def init(study: FilePath, file: FilePath) -> Path:
    """Copy a study to ``file``, with the usual changes as comments. No file is replaced."""
    load_study(study)
    text, path = study_text(study), Path(file).expanduser()
    if os.path.lexists(path):
        raise InputError(f"{file} exists already. Choose another name.")
    check_writable(path.parent)
    present = parse_yaml(text, str(study))
    suggestions = (
        f"\n# {why}:\n# {key}: {value}\n"
        for key, (why, value) in SUGGESTIONS.items()
        if key not in present
    )
    write_file(
        path,
        f"{text}\n# To use a setting below, remove the '# ' before it.\n{''.join(suggestions)}",
    )
    log.info('Wrote %s. Edit it, then: aridcast run "%s" --data FILE', file, file)
    return path
