"""A study's scenarios, from its settings, from tables or from climate models' files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from aridcast.data.netcdf import is_netcdf
from aridcast.data.units import TEMPERATURES
from aridcast.errors import InputError
from aridcast.features.weather import WeatherYears
from aridcast.projection.scenarios.cmip import derive_changes
from aridcast.projection.scenarios.pathway import Pathway
from aridcast.projection.scenarios.table import inline_changes, read_changes
from aridcast.settings import BASELINE, OBSERVED, Scenario, Study

GRID_WARMING = (0, 1, 2)
GRID_RAIN_PERCENT = (0, -20, -10, 10)
MOST_SCENARIOS = 50
WARMED = {*TEMPERATURES, "pet"}


def load_scenarios(
    study: Study, weather: dict[str, WeatherYears], first_month: int
) -> list[Pathway]:
    """The baseline comes first. ``first_month`` is the one after the record."""
    climate, end = next(iter(weather.values())), study.projection.end
    given = _grid(climate.variables, end) if study.scenarios is None else study.scenarios
    inline = [Scenario(name=BASELINE, by=end), *(s for s in given if isinstance(s, Scenario))]
    tables = [inline_changes(scenario) for scenario in inline]
    paths = [path for entry in given if isinstance(entry, str) for path in _files(Path(entry))]
    tables += [read_changes(path, study) for path in paths if not is_netcdf(path)]
    if models := [path for path in paths if is_netcdf(path)]:
        tables.append(derive_changes(models, study, list(weather), climate.period))

    pathways = [
        Pathway.of(rows, list(weather), first_month)
        for table in tables
        for _, rows in table.groupby("scenario", sort=False)
    ]
    names = pd.Index([OBSERVED, *(pathway.name for pathway in pathways)])
    if names.has_duplicates:
        raise InputError(
            f"Scenarios need distinct names other than {BASELINE} and {OBSERVED}; got "
            f"'{names[names.duplicated()][0]}'."
        )
    if len(pathways) > 1 + MOST_SCENARIOS:
        raise InputError(f"There are {len(pathways) - 1} scenarios; the limit is {MOST_SCENARIOS}.")
    for pathway in pathways:
        _check_drivers(pathway, climate.variables, refits=study.projection.refits)
    return pathways


def _grid(variables: Sequence[str], end: int) -> list[Scenario]:
    return [
        Scenario(
            name=" ".join([f"rain {rain:+}%"] * bool(rain) + [f"warming {heat:+}C"] * bool(heat)),
            warming=heat,
            rain_percent=rain,
            by=end,
        )
        for heat in (GRID_WARMING if WARMED.intersection(variables) else [0])
        for rain in (GRID_RAIN_PERCENT if "precipitation" in variables else [0])
        if heat or rain
    ]


def _files(entry: Path) -> list[Path]:
    if entry.is_file():
        return [entry]
    if inside := sorted(path for path in entry.rglob("*") if is_netcdf(path)):
        return inside
    raise InputError(
        f"No scenarios at {entry}. Give a table, a folder of NetCDF files, 'paper' or a list such "
        "as [{name: drier, rain_percent: -10}]."
    )


def _check_drivers(pathway: Pathway, variables: Sequence[str], *, refits: bool) -> None:
    """With refits, a model that knows only rain reports warming as not determined."""
    lacking = None
    if (pathway.table.precip_ratio != 1).any() and "precipitation" not in variables:
        lacking = "precipitation"
    elif pathway.table.delta_t.any() and not WARMED.intersection(variables):
        lacking = None if refits and "precipitation" in variables else "temperature"
    if lacking:
        raise InputError(
            f"Scenario '{pathway.name}' changes the {lacking}, which is not one of the model's "
            "drivers. Add the driver, or choose other scenarios (none: --set scenarios=[])."
        )
