"""A study's data as a Panel, whichever its target."""

from dataclasses import replace

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.data.panel import Panel
from aridcast.data.quality import control_quality
from aridcast.data.reader import read_record
from aridcast.data.sources import Data, is_simulated, load_tables
from aridcast.errors import InputError
from aridcast.records import drought
from aridcast.settings import Study

MOST_HEADERS = 100


def load_panel(data: Data, study: Study) -> Panel:
    """The data given, or else the study's own source."""
    tables = load_tables(data, study)
    if study.drought:
        panel = drought.panel_of(tables, study, study.drought)
    else:
        required = ["target", *study.drivers, *["valid_pixels"] * bool(study.columns.valid_pixels)]
        optional = ["valid_pixels"] * bool(study.quality.min_valid_pixels)
        panel = control_quality(read_record(tables, study, required, optional), study.quality)
    headers = dict.fromkeys(header for _, table in tables for header in table.written if header)
    return replace(
        panel, simulated=is_simulated(data, study), headers=tuple(headers)[:MOST_HEADERS]
    )


def load_recent(data: Data, study: Study, trained_on: Panel, window: int) -> Panel:
    """Other months of the regions that a model was trained on, after its own earlier months."""
    if trained_on.index_fit:
        panel = drought.recent_balance(load_tables(data, study), study, trained_on)
    elif study.drought:
        panel = drought.ready_series(load_tables(data, study), study, study.drought)
    else:
        panel = load_panel(data, study)
    if panel.target != trained_on.target:
        raise InputError(f"The model predicts {trained_on.target}; the data hold {panel.target}.")
    # Less than a year would hide wrong units.
    needed = max(window, 12)
    for region, series in panel.series.items():
        if region not in trained_on.series:
            known = ", ".join(list(trained_on.series)[:20])
            raise InputError(f"The model was not trained on '{region}'. It knows: {known}.")
        if len(series.values) < needed:
            raise InputError(
                f"{region} has {len(series.values)} months; the model needs the last {needed}."
            )
    panel = panel.preceded_by(trained_on)
    return drought.with_spei(panel) if panel.index_fit else panel


def as_input(panel: Panel, study: Study, months: int) -> pd.DataFrame:
    """The last months of the first region, as a table that ``load_recent`` takes."""
    region, series = next(iter(panel.series.items()))
    last = series.months[-months:]
    columns = dict(zip(panel.variables, series.at(last).T, strict=True))
    if panel.weather:
        weather = zip(panel.weather.variables, panel.weather.series[region].at(last).T, strict=True)
        columns = dict(weather) | {driver: columns[driver] for driver in study.drivers}
    return pd.DataFrame(
        {"date": np.datetime_as_string(as_dates(last), "D"), "region": region} | columns
    )
