"""What a candidate's held-out predictions say beyond one month ahead."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from aridcast.evaluation.bootstrap import confidence_of_lead
from aridcast.evaluation.hindcast import confidence_in_weather
from aridcast.evaluation.intervals import calibrate, error_correlation, interval_scores
from aridcast.evaluation.metrics import rmse_over_regions, skill, warning_rates
from aridcast.features.climatology import lag_one_correlation
from aridcast.models.forecaster import Backtest, Rows
from aridcast.training.held_out import LAG_GROUPS, Predictions
from aridcast.training.targets import Targets


@dataclass(frozen=True, eq=False)
class Backtester:
    targets: Targets
    predictions: Predictions
    sigmas: float
    summed_months: int  # in one value of the target

    @cached_property
    def _errors(self) -> np.ndarray:
        return self.predictions.leads - self.targets.observed

    @cached_property
    def _cv(self) -> np.ndarray:
        return (self.targets.rows.period == "cv").to_numpy()

    def _calibrated_on(self, rows: np.ndarray) -> np.ndarray:
        targets = self.targets
        relative = self._errors[rows] / targets.error_scale[rows]
        return calibrate(relative, targets.region_numbers[rows], len(targets.regions))

    @cached_property
    def spread(self) -> np.ndarray:
        """(row, lead): the expected size of errors, calibrated on the other CV folds, if any."""
        spread = np.full_like(self._errors, np.nan)
        for rows in self.targets.rows.groupby(["fold", "period"]).indices.values():
            others = self._cv.copy()
            others[rows] = False
            if others.any():
                spread[rows] = self._calibrated_on(others)[self.targets.region_numbers[rows]]
        return spread * self.targets.error_scale

    @cached_property
    def by_lead(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"period": period, "lead": lead} | self._at_lead(period, lead)
            for period in ("cv", "test")
            for lead in range(1, self._errors.shape[1] + 1)
        )

    def _at_lead(self, period: str, lead: int) -> dict[str, float]:
        targets, rows = self.targets, self.targets.scored(period, lead)
        cells, region = (rows, lead - 1), targets.region_numbers[rows]
        observed, errors = targets.observed[cells], self._errors[cells]
        rivals = [targets.climatology[cells] - observed, targets.smoothed[cells] - observed]
        rmse, months = rmse_over_regions(errors, region), targets.rows.origin.to_numpy()[rows]
        deviation, low = targets.deviation[cells], targets.low[cells]
        # A short record still gets two blocks, or it could not show even next month's skill.
        memory = max(lead, min(self.summed_months, len(np.unique(months)) // 2))
        # In deviations, or a few spring months would decide. And against both rivals, since a
        # smoother seasonal cycle beats calendar means without foreseeing any anomaly.
        confidence = min(
            confidence_of_lead(months, region, errors / deviation, r / deviation, memory)
            for r in rivals
        )
        return {
            "months": len(errors),
            "rmse": rmse,
            "skill": skill(rmse, rmse_over_regions(rivals[0], region)),
            "confidence": confidence,
            **warning_rates(observed < low, self.predictions.leads[cells] < low),
            **interval_scores(errors, self.spread[cells], self.sigmas),
        }

    @cached_property
    def hindcast(self) -> dict[str, float]:
        if np.isnan(self.predictions.hindcast).all():
            return {}
        targets, rows = self.targets, self.targets.scored("cv")
        observed, region = targets.observed[rows, :1], targets.region_numbers[rows]
        errors = self.predictions.hindcast[rows] - observed
        rmse = rmse_over_regions(errors[:, 0], region)
        usual = rmse_over_regions((targets.climatology[rows] - observed)[:, 0], region)
        squares = (errors / targets.deviation[rows, :1]) ** 2
        by_fold = pd.DataFrame(squares).groupby(targets.rows.fold.to_numpy()[rows])
        folds = [sums.dropna().to_numpy() for _, sums in by_fold.sum(min_count=1).iterrows()]
        return {
            "rmse": rmse,
            "skill": skill(rmse, usual),
            "shuffled_rmse": rmse_over_regions(np.sqrt(np.nanmean(errors[:, 1:] ** 2, 1)), region),
            "confidence": confidence_in_weather(folds),
            "months": targets.rows[self._cv].groupby("fold").origin.nunique().max().item(),
        }

    def importance(self, variables: Sequence[str]) -> Rows:
        """How much permuting some lags of a variable raises the RMSE one month ahead."""
        rows = self.targets.scored("cv")
        region = self.targets.region_numbers[rows]
        intact = rmse_over_regions(self._errors[rows, 0], region)
        errors = self.predictions.permuted[rows].T - self.targets.observed[rows, 0]
        if np.isnan(errors).all() or not intact:
            return []
        sizes = np.sqrt(np.mean(errors**2, axis=0))
        return [
            {
                "variable": variable,
                "lags": lags,
                "rmse_rise_percent": 100 * (rmse_over_regions(sizes[g, v], region) / intact - 1),
            }
            for v, variable in enumerate(variables)
            for g, lags in enumerate(LAG_GROUPS)
        ]

    def backtest(self, variables: Sequence[str]) -> Backtest:
        targets, cv = self.targets, self._cv
        spread = self._calibrated_on(cv)
        ours, usual = (
            pd.DataFrame(errors[cv] ** 2).groupby(targets.region_numbers[cv]).mean() ** 0.5
            for errors in (self._errors, targets.climatology - targets.observed)
        )
        region_skill = (1 - ours / usual.where(usual > 0)).to_numpy()
        return Backtest(
            dict(zip(targets.regions, spread, strict=True)),
            error_correlation(self._errors[cv] / targets.error_scale[cv]),
            dict(zip(targets.regions, region_skill, strict=True)),
            self.by_lead.query("period == 'cv'").drop(columns="period").to_dict("records"),
            self.importance(variables),
            self.hindcast,
            self._error_persistence(),
        )

    def _error_persistence(self) -> float:
        relative = self._errors[:, 0] / self.targets.error_scale[:, 0]
        runs = self.targets.rows[self._cv].groupby(["region", "fold"]).groups.values()
        # A gap between runs, so that one region's last month is not paired with another's first.
        return lag_one_correlation(np.concatenate([[*relative[rows], np.nan] for rows in runs]))
