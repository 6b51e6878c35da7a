"""Compute SPEI or SPI from weather. Neither MLflow nor Keras is loaded."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import ValidationError

from aridcast.data.months import as_dates
from aridcast.data.reader import read_record
from aridcast.data.sources import Data, is_given, load_sources, source_paths
from aridcast.errors import InputError
from aridcast.indices import analyses
from aridcast.indices.classes import classify
from aridcast.indices.distributions import DISTRIBUTIONS
from aridcast.indices.index_fit import Index, IndexFit
from aridcast.indices.standardise import BOUND
from aridcast.indices.weather import WEATHER_COLUMNS, Weather
from aridcast.reporting.out_folder import check_outputs, write_file
from aridcast.reporting.tables import to_csv
from aridcast.settings import LONGEST_SCALE
from aridcast.study_files import READING_SETTINGS, FilePath, Overrides, amend_study, load_study

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SpeiResult:
    """``table`` has ``spei_N`` (or ``spi_N``), ``class_N`` and ``clipped_N`` for each scale."""

    table: pd.DataFrame
    fit: IndexFit
    scales: tuple[int, ...]

    @cached_property
    def events(self) -> pd.DataFrame:
        return self._by_scale(analyses.drought_events)

    @cached_property
    def decomposition(self) -> pd.DataFrame:
        return self._by_scale(analyses.decomposition)

    def _by_scale(self, analysis: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        keys, index = self.table[["date", "region"]], self.fit.index
        parts = (
            analysis(keys.assign(value=self.table[f"{index}_{n}"])).assign(scale=n)
            for n in self.scales
        )
        return pd.concat(parts, ignore_index=True)


def spei(
    data: Data,
    scale: int | Sequence[int] = (),
    *,
    latitude: float | None = None,
    calibration: str | tuple[int, int] | None = None,
    index: Index = "spei",
    fit: IndexFit | FilePath | None = None,
    set: Overrides = None,
    out: FilePath | None = None,
    events: FilePath | None = None,
    decomposition: FilePath | None = None,
    save_fit: FilePath | None = None,
) -> SpeiResult:
    """SPEI at each scale, calibrated on the ``calibration`` years, or else on the whole record.

    ``fit`` is an earlier result's, or its saved file: it puts this weather on that calibration.
    ``out`` and the parameters after it are files to write.
    """
    if not is_given(data):
        raise InputError("Give the weather with --data.")
    if fit is not None and (calibration or latitude is not None):
        raise InputError("A saved fit has its own calibration period and latitudes.")
    options = {"drought.latitude": latitude, "drought.calibration": calibration}
    study = amend_study(load_study("drought", options), set, "spei", READING_SETTINGS)
    assert study.drought
    saved = _load_fit(fit, index)
    scales = _scales(scale, saved)
    check_outputs(
        [out, events, decomposition, save_fit],
        [*source_paths(data), *([fit] if isinstance(fit, str | Path) else [])],
    )

    record = read_record(load_sources(data, study), study, [], WEATHER_COLUMNS)
    if record.empty:
        raise InputError(f"The data have none of the columns {', '.join(WEATHER_COLUMNS)}.")
    weather = Weather.of(record, study.drought.latitude)
    used = saved or IndexFit.of(weather, scales, study.drought.calibration_years, index)
    result = SpeiResult(_table(weather, used, scales), used, scales)
    log.info(
        "%s for %d region(s), calibrated on %d to %d, with %s.",
        *(used.index.upper(), len(weather.regions), *used.calibration, used.basis),
    )
    if clipped := result.table.filter(like="clipped_").sum(axis=None):
        log.warning("%d value(s) lie beyond ±%s, and are clipped there.", clipped, BOUND)

    for path, name in ((out, "table"), (events, "events"), (decomposition, "decomposition")):
        if path:
            write_file(path, to_csv(getattr(result, name)))
    if save_fit:
        write_file(save_fit, used.model_dump_json())
    return result


def _load_fit(fit: IndexFit | FilePath | None, index: str) -> IndexFit | None:
    if fit is not None and not isinstance(fit, IndexFit):
        try:
            fit = IndexFit.model_validate_json(Path(fit).expanduser().read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {fit}: {error.strerror}.") from None
        except ValidationError:
            raise InputError(
                f"{fit} is not a file that --save-fit of this version wrote."
            ) from None
    if index not in DISTRIBUTIONS:
        raise InputError(f"The index is spei or spi; got '{index}'.")
    if fit and index == "spi" and fit.index != index:
        raise InputError("SPI was asked for, and the saved fit is of SPEI.")
    return fit


def _scales(scale: int | Sequence[int], saved: IndexFit | None) -> tuple[int, ...]:
    scales = tuple(dict.fromkeys(np.atleast_1d(scale).tolist())) or (saved.scales if saved else ())
    if not scales or not all(isinstance(n, int) and 1 <= n <= LONGEST_SCALE for n in scales):
        raise InputError(
            f"Give each --scale in whole months, from 1 to {LONGEST_SCALE}; got {list(scales)}."
        )
    return scales


def _table(weather: Weather, fit: IndexFit, scales: Sequence[int]) -> pd.DataFrame:
    amounts = fit.amounts(weather)
    rows = np.repeat(np.arange(len(weather.regions)), [len(span) for span in weather.spans])
    months = np.concatenate([np.arange(span.start, span.stop) for span in weather.spans])
    values = {
        n: fit.apply(amounts, weather.start, weather.regions, n)[rows, months - weather.start]
        for n in scales
    }
    return pd.DataFrame(
        {"date": as_dates(months), "region": pd.Index(weather.regions)[rows]}
        | {f"{fit.index}_{n}": index for n, index in values.items()}
        | {f"class_{n}": classify(index) for n, index in values.items()}
        | {f"clipped_{n}": np.abs(index) >= BOUND for n, index in values.items()}
    )
