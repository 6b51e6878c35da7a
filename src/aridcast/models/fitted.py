"""A fitted Member."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aridcast.data.panel import Series
from aridcast.features.transform import Transform
from aridcast.indices.standardise import index_of

Weights = list[np.ndarray]


@dataclass(frozen=True, eq=False)
class SpeiScale:
    months: int
    parameters: np.ndarray  # by calendar month


@dataclass(frozen=True, eq=False)
class RegionFit:
    """``network`` indexes the member's networks: pooled regions share one.

    ``columns`` are the variables that the model reads, the one it predicts first; None is all.
    With ``spei`` it predicts the water balance, which that calibration turns into SPEI.
    ``expected`` is what it predicted for the months after the record, when it was fitted.
    """

    transform: Transform
    linear: np.ndarray  # (calendar month, lag, variable); without a base it has no lags
    network: int = 0
    columns: np.ndarray | None = None
    spei: SpeiScale | None = None
    expected: np.ndarray | None = None

    def inputs(self, series: Series) -> Series:
        return series.columns(self.columns)

    def outputs(self, series: Series, months: np.ndarray, scaled: np.ndarray) -> np.ndarray:
        """The target in (chain, step) ``months``, from what the model predicted for them."""
        values = self.transform.unscale_target(scaled, months)
        if not self.spei:
            return values
        past = months[:, :1] + np.arange(1 - self.spei.months, 0)
        filled = Series(series.start, self.transform.fill(self.inputs(series)))
        known = self.transform.or_usual(filled.at(past), past)[..., 0]
        sums = sliding_window_view(np.hstack([known, values]), self.spei.months, axis=1).sum(-1)
        return index_of(sums, self.spei.parameters[months % 12])


@dataclass(frozen=True, eq=False)
class Fitted:
    """``networks`` holds each network's weights as Keras's ``get_weights`` returns them.

    A linear model has one empty list there.
    """

    regions: dict[str, RegionFit]
    networks: list[Weights]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """From fits of one network each."""
        regions = {
            region: replace(fit, network=number)
            for number, part in enumerate(parts)
            for region, fit in part.regions.items()
        }
        return cls(regions, [part.networks[0] for part in parts])

    def for_region(self, region: str) -> "Fitted":
        """The part that one region's worker needs."""
        fit = self.regions[region]
        return Fitted({region: replace(fit, network=0)}, [self.networks[fit.network]])
