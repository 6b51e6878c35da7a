"""The Panel of a drought study: the data's own SPEI, or one computed from their weather."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aridcast.data.columns import SINGLE_REGION
from aridcast.data.extract import Source
from aridcast.data.months import month_label
from aridcast.data.panel import Panel, Series
from aridcast.data.quality import check_region_count, control_quality
from aridcast.data.reader import read_record
from aridcast.errors import InputError, some_of
from aridcast.features.folds import make_folds
from aridcast.indices.index_fit import IndexFit
from aridcast.indices.standardise import BOUND, running_sums
from aridcast.indices.weather import METHODS, WEATHER_COLUMNS, Weather
from aridcast.settings import Drought, Study

log = logging.getLogger(__name__)

Sources = Sequence[Source]


def panel_of(sources: Sources, study: Study, drought: Drought) -> Panel:
    named = bool(study.columns.target) or any(source.variable == "spei" for source in sources)
    headers = [header for source in sources for header in source.table.headers]
    has_series = named or not set(headers).isdisjoint(spei_headers(drought))
    if drought.input == "series" or (drought.input == "auto" and has_series):
        return ready_series(sources, study, drought)
    record = read_record(sources, study, study.drivers, WEATHER_COLUMNS)
    if record.columns.intersection(["precipitation", "balance"]).size:
        return _from_weather(record, study, drought)

    others = [header for header in headers if re.fullmatch(r"spei_?\d+", header)]
    if len(others) == 1 and drought.input == "auto":
        log.warning("The data have no SPEI-%d, so the target is %s.", drought.scale, others[0])
        return ready_series(sources, study, drought, others)
    remedy = "Name one with --set columns.target=HEADER or --set columns.precipitation=HEADER."
    if others:
        remedy = f"Set columns.target to one of: {some_of(others)}."
    raise InputError(
        f"The data have neither spei_{drought.scale} nor the rain to compute it from. {remedy}"
    )


def ready_series(
    sources: Sources, study: Study, drought: Drought, headers: Sequence[str] = ()
) -> Panel:
    target = study.columns.target or tuple(headers) or spei_headers(drought)
    columns = study.columns.model_copy(update={"target": target})
    study = study.model_copy(update={"columns": columns})
    return control_quality(read_record(sources, study, ["target", *study.drivers]), study.quality)


def recent_balance(sources: Sources, study: Study, trained_on: Panel) -> Panel:
    """Newer weather on a model's calibration. Its SPEI waits for the months before it."""
    record = read_record(sources, study, study.drivers, WEATHER_COLUMNS)
    if record.empty:
        raise InputError("The model was trained on weather, and these data have none.")
    if len(trained_on.series) == 1:
        record = record.rename({SINGLE_REGION: next(iter(trained_on.series))}, level="region")
    weather, fit = Weather.of(record, None), IndexFit.model_validate(trained_on.index_fit)
    return _balance_panel(trained_on.variables, weather, fit)


def with_spei(panel: Panel) -> Panel:
    fit = IndexFit.model_validate(panel.index_fit)

    def indexed(region: str, series: Series) -> Series:
        spei = fit.apply(series.values[None, :, 1], series.start, [region], *fit.scales)
        known = _with_target(region, series, spei[0])
        if known.end < series.end:
            log.warning(
                "The SPEI of %s ends in %s, since a later month's weather is missing.",
                *(region, month_label(known.end - 1)),
            )
        return known

    return replace(panel, series={r: indexed(r, series) for r, series in panel.series.items()})


def spei_headers(drought: Drought) -> tuple[str, ...]:
    scale = drought.scale
    return f"spei_{scale}", f"spei{scale}", f"spei_{scale:02}", f"spei{scale:02}", "spei"


def _from_weather(record: pd.DataFrame, study: Study, drought: Drought) -> Panel:
    if "balance" in study.drivers:
        raise InputError("The balance is an input already, so it cannot be one of the drivers.")
    check_region_count(record)
    weather = Weather.of(record, drought.latitude)
    variables = (f"spei_{drought.scale}", "balance", *study.drivers)
    years = drought.calibration_years
    if years is None:
        # Once, and before the first fold, so that the target is the same in all and sees none.
        # Where SPEI will have gaps is known before it is calibrated.
        known = sum(weather.checked(*METHODS[weather.method("spei")]), np.zeros(1))
        unscaled = {
            region: _with_target(region, series, running_sums(series.values.T, drought.scale)[1])
            for region, series in _series(weather, known, study.drivers).items()
        }
        first = make_folds(Panel(variables, unscaled), study.split, study.cv)[0].scored["cv"].start
        years = range(max(span[0] for span in weather.spans) // 12, first // 12)
    fit = IndexFit.of(weather, [drought.scale], years)
    log.info(
        "SPEI-%d is calibrated on %d to %d, with %s.", drought.scale, *fit.calibration, fit.basis
    )
    panel = with_spei(_balance_panel(variables, weather, fit))
    spei = np.concatenate([own.values[:, 0] for own in panel.series.values()])
    if (clipped := np.mean(np.abs(spei) >= BOUND)) >= 0.01:
        log.warning(
            "%.0f%% of the months lie beyond ±%s and are clipped, which flatters persistence. "
            "drought.calibration sets other years.",
            *(100 * clipped, BOUND),
        )
    return panel


def _balance_panel(variables: tuple[str, ...], weather: Weather, fit: IndexFit) -> Panel:
    sources = METHODS[fit.method]
    return Panel(
        variables,
        _series(weather, fit.amounts(weather), variables[2:]),
        index_fit=fit.model_dump(mode="json"),
        weather=Panel(sources, _by_region(weather, weather.checked(*sources))),
    )


def _series(weather: Weather, balance: np.ndarray, drivers: Sequence[str]) -> dict[str, Series]:
    """The target is left unknown."""
    return _by_region(weather, [balance * np.nan, balance, *weather.checked(*drivers)])


def _by_region(weather: Weather, columns: Sequence[np.ndarray]) -> dict[str, Series]:
    values = np.stack(columns, axis=-1)
    return {
        region: Series(span.start, own[span.start - weather.start : span.stop - weather.start])
        for region, span, own in zip(weather.regions, weather.spans, values, strict=True)
    }


def _with_target(region: str, series: Series, target: np.ndarray) -> Series:
    """It ends with the last month that has one."""
    if np.isnan(target).all():
        raise InputError(
            f"{region} has no run of months without a gap that is long enough for SPEI."
        )
    last = series.months[np.isfinite(target)][-1]
    return Series(series.start, np.column_stack([target, series.values[:, 1:]])).before(last + 1)
