"""A fitted Member."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aridcast.features.transform import Transform

Weights = list[np.ndarray]


@dataclass(frozen=True, eq=False)
class RegionFit:
    """``network`` indexes the member's networks: pooled regions share one."""

    transform: Transform
    linear: np.ndarray  # (calendar month, lag, variable); without a base it has no lags
    network: int = 0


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
