"""A model run forward on its own output. Forecasts and hindcasts both do this."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aridcast.data.panel import Panel, Series
from aridcast.features.windows import windows_before
from aridcast.models.fitted import RegionFit

# Windows → one scaled value for each
Network = Callable[[np.ndarray], np.ndarray]


class Start(NamedTuple):
    """A chain for each origin, which is the first month that the chain predicts.

    ``weather`` is (chain, step, driver) in the drivers' units, with NaN for usual weather.
    """

    region: str
    series: Series
    origins: np.ndarray
    weather: np.ndarray

    @classmethod
    def in_usual_weather(
        cls, region: str, series: Series, origins: np.ndarray, steps: int
    ) -> "Start":
        drivers = series.values.shape[1] - 1
        return cls(region, series, origins, np.full((len(origins), steps, drivers), np.nan))

    @classmethod
    def after(cls, panel: Panel, steps: int) -> list["Start"]:
        """One chain from the end of each region's record, in usual weather."""
        return [
            cls.in_usual_weather(region, series, np.array([series.end]), steps)
            for region, series in panel.series.items()
        ]

    @property
    def months(self) -> np.ndarray:
        return self.origins[:, None] + np.arange(self.weather.shape[1])


class Chains:
    """The chains of regions that share a network, as one batch."""

    def __init__(self, fits: Mapping[str, RegionFit], starts: Sequence[Start], window: int) -> None:
        self._starts, self._window = starts, window
        self._fits = [fits[start.region] for start in starts]
        self._linear = np.array([fit.linear for fit in self._fits], np.float32)
        self._sizes = [len(start.origins) for start in starts]
        self._start_of = np.repeat(np.arange(len(starts)), self._sizes)
        self._months = np.concatenate([start.months for start in starts])
        self.lookback = max(window, self._linear.shape[2])

        rows = []
        for start, fit in zip(starts, self._fits, strict=True):
            past = windows_before(
                fit.inputs(start.series), fit.transform, start.origins, self.lookback
            )
            coming = np.insert(start.weather, 0, np.nan, axis=-1)
            if fit.columns is not None:
                coming = coming[..., fit.columns]
            rows.append(
                np.concatenate([past, fit.transform.features(coming, start.months)], axis=1)
            )
        # (chain, month, feature): the months before the origin, then those to predict.
        self.features = np.concatenate(rows)

    def run(self, network: Network | None) -> list[np.ndarray]:
        """For each Start, (chain, step) in the target's units."""
        _, _, lags, variables = self._linear.shape
        for step in range(self._months.shape[1]):
            now = self.lookback + step
            weights = self._linear[self._start_of, self._months[:, step] % 12]
            value = np.einsum("clv,clv->c", weights, self.features[:, now - lags : now, :variables])
            if network and len(value):
                value += network(self.features[:, now - self._window : now])
            self.features[:, now, 0] = value
        paths = np.split(self.features[:, self.lookback :, 0], np.cumsum(self._sizes)[:-1])
        return [
            fit.outputs(start.series, start.months, path)
            for start, fit, path in zip(self._starts, self._fits, paths, strict=True)
        ]
