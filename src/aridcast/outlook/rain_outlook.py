"""A seasonal rain outlook, as weights on the record's own years."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from aridcast.data.columns import INDICES
from aridcast.data.panel import Panel
from aridcast.errors import InputError, some_of
from aridcast.features.transform import Transform
from aridcast.features.weather import MOST_YEARS, earlier_years
from aridcast.models.chains import Start
from aridcast.settings import LEADS

Chances: TypeAlias = str | Sequence[float]
RainChances: TypeAlias = Chances | Sequence[str] | Mapping[str, Chances] | None


@dataclass(frozen=True)
class RainOutlook:
    """By region: the chances of below, near and above normal rain in the first ``months``."""

    chances: dict[str, np.ndarray]
    months: int

    @classmethod
    def of(cls, given: RainChances, months: int, panel: Panel) -> Self:
        if not 1 <= months <= LEADS:
            raise InputError(f"A rain outlook covers 1 to {LEADS} months; got {months}.")
        named = {region: _parse(chances) for region, chances in _by_region(given).items()}
        if named and (panel.target not in INDICES or "precipitation" not in panel.drivers):
            raise InputError(
                "A rain outlook needs a vegetation model with precipitation among its drivers."
            )
        everywhere = dict.fromkeys(panel.series, named.pop("")) if "" in named else {}
        if unknown := named.keys() - panel.series.keys():
            known = some_of(panel.series)
            raise InputError(f"The rain outlook names '{min(unknown)}'. The regions are: {known}.")
        return cls(everywhere | named, months)

    def start(self, region: str, recent: Panel, trained_on: Panel) -> tuple[Start, np.ndarray]:
        """A region's chains, and the weights that make their sum its forecast.

        The first has usual weather. The others each have one observed year's rain, and add the
        difference between weighting those years by the outlook and weighting them equally.
        """
        series, record = recent.series[region], trained_on.series[region]
        years = min(len(record.values) // 12, MOST_YEARS) if region in self.chances else 0
        start = Start.in_usual_weather(region, series, np.full(1 + years, series.end), LEADS)
        if not years:
            return start, np.ones(1)

        months = start.months[0, : self.months]
        months = earlier_years(months, range(record.start, record.end), np.arange(years)[:, None])
        driver = recent.drivers.index("precipitation")
        filled = Transform.fit(record, record.end).or_usual(record.at(months), months)
        rain = filled[..., 1 + driver]
        start.weather[1:, : self.months, driver] = rain[np.argsort(rain.sum(axis=1), kind="stable")]
        below = np.concatenate([[0], self.chances[region].cumsum()])
        weights = np.diff(np.interp(np.linspace(0, 3, years + 1), range(4), below))
        return start, np.concatenate([[1], weights - 1 / years])


def _by_region(given: RainChances) -> dict[str, Chances]:
    """The empty name stands for every region."""
    pairs: list[tuple[str, Chances]] = []
    if isinstance(given, Mapping):
        pairs += given.items()
    elif given is not None:
        entries = [given] if isinstance(given, str) else list(given)
        if not all(isinstance(entry, str) for entry in entries):
            entries = [",".join(map(str, entries))]
        pairs += [str(entry).rpartition("=")[::2] for entry in entries]
    named = {unicodedata.normalize("NFC", str(name).strip()): chances for name, chances in pairs}
    if len(named) < len(pairs):
        raise InputError(
            "Give one rain outlook for each region, such as 50,30,20 or North=50,30,20."
        )
    return named


def _parse(chances: Chances) -> np.ndarray:
    try:
        parts = chances.replace("%", "").split(",") if isinstance(chances, str) else chances
        values = np.array([float(part) for part in parts])
    except (TypeError, ValueError):
        values = np.zeros(0)
    whole = any(math.isclose(values.sum(), total, rel_tol=0.015) for total in (1, 100))
    if len(values) != 3 or not whole or (values < 0).any():
        raise InputError(
            "A rain outlook is the chances of below, near and above normal rain, which add up to "
            f"100, such as 50,30,20; got '{chances}'."
        )
    return values / values.sum()
