"""A study's data as a Panel, whichever its target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aridcast.data.columns import SINGLE_REGION
from aridcast.data.extract import Source
from aridcast.data.months import as_dates, days_in
from aridcast.data.panel import Panel
from aridcast.data.quality import control_quality
from aridcast.data.reader import read_record
from aridcast.data.sources import Data, is_simulated, load_sources
from aridcast.data.units import converted
from aridcast.errors import InputError
from aridcast.records import drought
from aridcast.settings import Study

MOST_HEADERS = 100
# No year's rain is this many times more or less than usual; a wrong unit's is.
LEAST_UNIT_ERROR = 15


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


def load_recent(data: Data, study: Study, trained_on: Panel, window: int) -> Panel:
    """Other months of the regions that a model was trained on, after its own earlier months."""
    if trained_on.index_fit:
        panel = drought.recent_balance(load_sources(data, study), study, trained_on)
    elif study.drought:
        panel = drought.ready_series(load_sources(data, study), study, study.drought)
    else:
        panel = load_panel(data, study)
    if panel.target != trained_on.target:
        raise InputError(f"The model predicts {trained_on.target}; the data hold {panel.target}.")
    if list(panel.series) == [SINGLE_REGION] and len(trained_on.series) == 1:
        panel = panel.renamed(*trained_on.series)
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
    _check_rain(panel.weather or panel, trained_on.weather or trained_on)
    panel = panel.preceded_by(trained_on)
    return drought.with_spei(panel) if panel.index_fit else panel


def _check_rain(recent: Panel, trained_on: Panel) -> None:
    if "precipitation" in recent.variables and "precipitation" in trained_on.variables:
        now, usual = (
            np.nanmean(
                np.vstack([p.series[r].values for r in recent.series])[
                    :, p.variables.index("precipitation")
                ]
            )
            for p in (recent, trained_on)
        )
        if usual > 10 and now and not 1 / LEAST_UNIT_ERROR < now / usual < LEAST_UNIT_ERROR:
            raise InputError(
                f"These data have {now:.3g} mm of rain a month, and the model's had {usual:.3g}. "
                "State their unit, as in --set units.precipitation=mm/day or =mm."
            )


def as_input(panel: Panel, study: Study, months: int) -> pd.DataFrame:
    """The last months of the first region, as a table that ``load_recent`` takes."""
    region, series = next(iter(panel.series.items()))
    last = series.months[-months:]
    columns = dict(zip(panel.variables, series.at(last).T, strict=True))
    if panel.weather:
        weather = zip(panel.weather.variables, panel.weather.series[region].at(last).T, strict=True)
        columns = dict(weather) | {driver: columns[driver] for driver in study.drivers}
    for name, values in columns.items():
        role = "target" if name == panel.target else name
        ends = np.array([[0], [dict(study.scale_factors).get(role, 1)]])
        zero, one = converted(role, ends, dict(study.units).get(role), days_in(last))
        columns[name] = (values - zero) / (one - zero)
    return pd.DataFrame(
        {"date": np.datetime_as_string(as_dates(last), "D"), "region": region} | columns
    )
