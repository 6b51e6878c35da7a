"""The recent months that a trained model continues."""

import numpy as np
import pandas as pd

from aridcast.data.columns import SINGLE_REGION
from aridcast.data.months import as_dates, days_in
from aridcast.data.panel import Panel
from aridcast.data.sources import Data, load_sources
from aridcast.data.units import converted
from aridcast.errors import InputError, some_of
from aridcast.records import drought, load_panel
from aridcast.settings import Study

# No year's rain is this many times more or less than usual; a wrong unit's is.
LEAST_UNIT_ERROR = 15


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
            known = some_of(trained_on.series)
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
