"""The monthly record that every step works from."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

WEATHER = "weather_"


@dataclass(frozen=True, eq=False)
class Series:
    """One region's unbroken run of months. Column 0 is the target; gaps are NaN."""

    start: int
    values: np.ndarray

    @property
    def end(self) -> int:
        """The month after the last one."""
        return self.start + len(self.values)

    @property
    def months(self) -> np.ndarray:
        return np.arange(self.start, self.end)

    def observed(self, within: range) -> np.ndarray:
        """The months of a period in which the target was measured."""
        months = self.months[~np.isnan(self.values[:, 0])]
        return months[(months >= within.start) & (months < within.stop)]

    def at(self, months: np.ndarray) -> np.ndarray:
        """(..., variable). Months outside the record are gaps."""
        inside = (months >= self.start) & (months < self.end)
        values = self.values[np.where(inside, months - self.start, 0)]
        return np.where(inside[..., None], values, np.nan)

    def preceded_by(self, older: "Series") -> "Series":
        """With the months of ``older`` that come before its own."""
        earlier = older.at(np.arange(older.start, self.start))
        return Series(self.start - len(earlier), np.concatenate([earlier, self.values]))

    def columns(self, which: np.ndarray | None) -> "Series":
        return self if which is None else Series(self.start, self.values[:, which])

    def before(self, end: int) -> "Series":
        return Series(self.start, self.values[: max(end - self.start, 0)])


@dataclass(frozen=True, eq=False)
class Panel:
    """Regions' series over the same variables: the target, then any drivers.

    A SPEI that was computed here has its calibration in ``index_fit``, and the water balance as
    its first driver. ``weather`` then holds what that balance was computed from.
    """

    variables: tuple[str, ...]
    series: dict[str, Series]
    simulated: bool = False
    index_fit: dict[str, Any] | None = None
    weather: "Panel | None" = None
    headers: tuple[str, ...] = ()  # of the files, as they were written

    @property
    def target(self) -> str:
        return self.variables[0]

    @property
    def drivers(self) -> tuple[str, ...]:
        return self.variables[1:]

    @property
    def origin(self) -> str:
        return "simulated" if self.simulated else "observed"

    @property
    def label(self) -> str:
        return f"{self.origin} {self.index_name}"

    @property
    def index_name(self) -> str:
        return self.target.upper().replace("_", "-")

    @property
    def span(self) -> range:
        members = self.series.values()
        return range(min(s.start for s in members), max(s.end for s in members))

    def part(self, regions: Iterable[str], end: int) -> Self:
        """Those regions' months before ``end``, for a fit."""
        series = {region: self.series[region].before(end) for region in regions}
        return replace(self, series=series, weather=None)

    def renamed(self, region: str) -> Self:
        """Its one series under that name."""
        weather = self.weather and self.weather.renamed(region)
        return replace(
            self, series=dict(zip([region], self.series.values(), strict=True)), weather=weather
        )

    def preceded_by(self, older: "Panel") -> Self:
        series = {r: s.preceded_by(older.series[r]) for r, s in self.series.items()}
        weather = self.weather
        if weather and older.weather:
            weather = weather.preceded_by(older.weather)
        return replace(self, series=series, simulated=older.simulated, weather=weather)

    def digest(self) -> str:
        """A hash of the content, whatever file or spelling it came from."""
        digest = hashlib.sha256(self._header().encode())
        for series in self.series.values():
            # NaN and zero each have several bit patterns.
            digest.update((np.nan_to_num(series.values, nan=np.inf) + 0.0).tobytes())
        return digest.hexdigest()

    def save(self, path: Path) -> None:
        np.savez(
            path, **self._arrays(""), **(self.weather._arrays(WEATHER) if self.weather else {})
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            weather = cls._from_arrays(stored, WEATHER) if f"{WEATHER}header" in stored else None
            return replace(cls._from_arrays(stored, ""), weather=weather)

    def _arrays(self, prefix: str) -> dict[str, Any]:
        values = np.concatenate([series.values for series in self.series.values()])
        return {f"{prefix}header": self._header(headers=self.headers), f"{prefix}values": values}

    @classmethod
    def _from_arrays(cls, stored: Mapping[str, np.ndarray], prefix: str) -> Self:
        header, values = json.loads(str(stored[f"{prefix}header"])), stored[f"{prefix}values"]
        series, offset = {}, 0
        for region, start, length in header["regions"]:
            series[region] = Series(start, values[offset : offset + length])
            offset += length
        return cls(
            tuple(header["variables"]),
            series,
            header["simulated"],
            header.get("index_fit"),
            headers=tuple(header.get("headers", ())),
        )

    def _header(self, **more: object) -> str:
        regions = [(name, s.start, len(s.values)) for name, s in self.series.items()]
        return json.dumps(
            {"variables": self.variables, "regions": regions, "simulated": self.simulated}
            | ({"index_fit": self.index_fit} if self.index_fit else {})
            | more
        )
