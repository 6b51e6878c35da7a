"""A fitted Recipe for all regions, with what cross-validation found out about it."""

from dataclasses import dataclass, field, replace

import numpy as np

from aridcast.models.fitted import Fitted
from aridcast.models.recipe import Member, Recipe

Rows = list[dict[str, float | str]]


@dataclass(frozen=True, eq=False)
class Backtest:
    """From the CV folds alone. A model from format version 1 has only ``spread``, for one lead."""

    spread: dict[str, np.ndarray]  # by region and lead: the size of errors, in error scales
    error_correlation: np.ndarray = field(default_factory=lambda: np.eye(1))  # between leads
    region_skill: dict[str, np.ndarray] = field(default_factory=dict)  # by lead
    by_lead: Rows = field(default_factory=list)
    importance: Rows = field(default_factory=list)
    hindcast: dict[str, float] = field(default_factory=dict)
    error_persistence: float = 0.0  # from one month's error, one month ahead, to the next's


@dataclass(frozen=True, eq=False)
class Forecaster:
    recipe: Recipe
    members: dict[Member, Fitted]
    error_scales: dict[str, np.ndarray]  # by region, lead and calendar month, in the fitted years
    backtest: Backtest

    def error_spread(self, region: str) -> np.ndarray:
        """(lead, calendar month): the standard deviation of errors, in the target's units."""
        return self.backtest.spread[region][:, None] * self.error_scales[region]

    def for_region(self, region: str) -> "Forecaster":
        """The part that one region's rollout needs."""
        return replace(
            self,
            members={member: fitted.for_region(region) for member, fitted in self.members.items()},
            error_scales={region: self.error_scales[region]},
            backtest=Backtest(
                {region: self.backtest.spread[region]},
                error_persistence=self.backtest.error_persistence,
            ),
        )
