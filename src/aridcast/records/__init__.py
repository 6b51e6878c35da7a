"""A study's data as a Panel, whichever its target."""

from collections.abc import Sequence
from dataclasses import replace

from aridcast.data.extract import Source
from aridcast.data.panel import Panel
from aridcast.data.quality import control_quality
from aridcast.data.reader import read_record
from aridcast.data.sources import Data, is_simulated, load_sources
from aridcast.records import drought
from aridcast.settings import Study

MOST_HEADERS = 100


def load_panel(data: Data, study: Study) -> Panel:
    """The data given, or else the study's own source."""
    return replace(
        panel_from(load_sources(data, study), study), simulated=is_simulated(data, study)
    )


def panel_from(sources: Sequence[Source], study: Study) -> Panel:
    if study.drought:
        panel = drought.panel_of(sources, study, study.drought)
    else:
        required = ["target", *study.drivers, *["valid_pixels"] * bool(study.columns.valid_pixels)]
        optional = ["valid_pixels"] * bool(study.quality.min_valid_pixels)
        panel = control_quality(read_record(sources, study, required, optional), study.quality)
    headers = dict.fromkeys(
        header for source in sources for header in source.table.written if header
    )
    return replace(panel, headers=tuple(headers)[:MOST_HEADERS])
