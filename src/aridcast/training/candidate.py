"""All fits of one Recipe, gathered into scores, predictions and a Forecaster."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.evaluation.errors_by_season import error_spread
from aridcast.evaluation.metrics import score, skill
from aridcast.features.folds import FINAL
from aridcast.models.forecaster import Forecaster, RegionFit
from aridcast.models.recipe import Recipe
from aridcast.training.fit import FitResult, Predictions


@dataclass(frozen=True, eq=False)
class Candidate:
    recipe: Recipe
    results: list[FitResult]

    @property
    def failure(self) -> str | None:
        failed = (result for result in self.results if result.failure)
        return next((f"fold {result.fold}: {result.failure}" for result in failed), None)

    @cached_property
    def fit_scores(self) -> dict[FitResult, pd.DataFrame]:
        """For each fit that succeeded, a row for each period and region."""
        return {
            result: pd.DataFrame(
                {"period": p.period, "region": p.region, "fold": result.fold}
                | score(p.observed, p.predicted, p.climatology)
                for p in result.predictions
            )
            for result in self.results
            if not result.failure
        }

    @cached_property
    def scores(self) -> pd.DataFrame:
        return pd.concat(self.fit_scores.values(), ignore_index=True)

    @cached_property
    def summary(self) -> dict[str, float]:
        """The mean scores, and the figures by region that a policy judges stability on."""
        cv_r2 = self.scores[self.scores.period == "cv"].groupby("region").r2.mean()
        stability = {"cv_r2_worst_region": cv_r2.min(skipna=False), "cv_r2_sd": cv_r2.std()}
        return mean_scores(self.scores) | stability

    @cached_property
    def error_spreads(self) -> dict[str, np.ndarray]:
        by_region: dict[str, list[Predictions]] = {}
        for part in (p for result in self.results for p in result.predictions if p.period == "cv"):
            by_region.setdefault(part.region, []).append(part)
        return {
            region: error_spread(
                np.concatenate([p.months for p in parts]),
                np.concatenate([p.predicted - p.observed for p in parts]),
            )
            for region, parts in by_region.items()
        }

    def test_predictions(self, sigmas: float) -> pd.DataFrame:
        """With a band of that many out-of-fold errors either side."""
        table = prediction_table(self.results)
        table = table[table.period == "test"]
        spreads = self.error_spreads
        reach = sigmas * np.array(
            [spreads[r][m - 1] for r, m in zip(table.region, table.date.dt.month, strict=True)]
        )
        return table.assign(
            model=self.recipe.model, lower=table.predicted - reach, upper=table.predicted + reach
        )[["date", "region", "model", "observed", "predicted", "lower", "upper"]]

    def forecaster(self) -> Forecaster:
        finals = [result for result in self.results if result.fold == FINAL]
        regions = {
            region: RegionFit(transform, network, self.error_spreads[region])
            for network, result in enumerate(finals)
            for region, transform in result.transforms.items()
        }
        return Forecaster(self.recipe, regions, [result.weights for result in finals])


def mean_scores(scores: pd.DataFrame) -> dict[str, float]:
    """``cv_rmse``, ``test_r2`` and so on: means over folds, then over regions."""
    by_region = scores.drop(columns="fold").groupby(["period", "region"]).mean()
    means = by_region.groupby("period").mean()
    # From the mean errors: a mean of ratios would favour the folds that happen to be easy.
    means["skill"] = list(map(skill, means.rmse, means.pop("climatology_rmse")))
    return {f"{period}_{metric}": value for (period, metric), value in means.stack().items()}


def prediction_table(results: Sequence[FitResult]) -> pd.DataFrame:
    parts = (
        pd.DataFrame(
            {
                "date": as_dates(p.months),
                "region": p.region,
                "fold": result.fold,
                "period": p.period,
                "observed": p.observed,
                "predicted": p.predicted,
            }
        )
        for result in results
        for p in result.predictions
    )
    return pd.concat(parts, ignore_index=True)
