"""All fits of one Recipe, gathered into scores, predictions and a Forecaster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from aridcast.data.panel import Panel
from aridcast.evaluation.intervals import SIGMAS
from aridcast.features.normals import Normals
from aridcast.models.fitted import Fitted
from aridcast.models.forecaster import Backtest, Forecaster
from aridcast.models.recipe import Member, Recipe, is_architecture
from aridcast.training.backtest import Backtester
from aridcast.training.fit import FitResult
from aridcast.training.held_out import Predictions
from aridcast.training.plan import Plan
from aridcast.training.scoring import mean_scores, prediction_table, score_table, stability


@dataclass(frozen=True, eq=False)
class Candidate:
    """``introduces`` names the networks that were trained for it, and not for an earlier one."""

    plan: Plan
    recipe: Recipe
    results: Mapping[Member, Sequence[FitResult]]
    introduces: tuple[Member, ...] = ()

    @property
    def fits(self) -> list[FitResult]:
        return [result for member in self.recipe.shares for result in self.results[member]]

    @property
    def failure(self) -> str | None:
        return next((f"fold {fit.fold}: {fit.failure}" for fit in self.fits if fit.failure), None)

    @property
    def title(self) -> str:
        seeds = len(self.recipe.shares) if is_architecture(self.recipe.name) else 1
        return self.recipe.name + f", {seeds} seeds" * (seeds > 1)

    def alone(self, member: Member) -> "Candidate":
        if len(self.recipe.shares) == 1:
            return self
        return Candidate(self.plan, Recipe.of(member.model, member), self.results)

    @cached_property
    def _backtester(self) -> Backtester:
        members = [
            Predictions.joined([fit.predictions for fit in self.results[member] if fit.predictions])
            for member in self.recipe.shares
        ]
        shares = list(self.recipe.shares.values())
        blended = (np.average(arrays, 0, shares) for arrays in zip(*members, strict=True))
        study = self.plan.study
        summed = study.drought.scale if study.drought else 1
        return Backtester(self.plan.targets, Predictions(*blended), SIGMAS[study.intervals], summed)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One month ahead."""
        return prediction_table(self.plan.targets, self._backtester.predictions.leads)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return score_table(self.predictions)

    @property
    def cv_rmse(self) -> float:
        return mean_scores(self.scores)["cv_rmse"]

    @property
    def by_lead(self) -> pd.DataFrame:
        return self._backtester.by_lead

    @cached_property
    def summary(self) -> dict[str, float]:
        """The metrics of the candidate's run: all that a policy or the leaderboard reads."""
        first = self.by_lead[self.by_lead.lead == 1].set_index("period")
        intervals = first[["coverage", "width", "crps"]].stack()
        return {
            "members": len(self.recipe.shares),
            **mean_scores(self.scores),
            **stability(self.scores),
            "cv_confidence": first.confidence["cv"],
            **{f"{period}_{name}": value for (period, name), value in intervals.items()},
            **{f"hindcast_{name}": value for name, value in self._backtester.hindcast.items()},
        }

    def test_predictions(self) -> pd.DataFrame:
        table = self.predictions[self.predictions.period == "test"]
        reach = self._backtester.sigmas * self._backtester.spread[table.index, 0]
        return table.assign(
            model=self.recipe.name, lower=table.predicted - reach, upper=table.predicted + reach
        )[["date", "region", "model", "observed", "predicted", "lower", "upper"]]

    @cached_property
    def forecaster(self) -> Forecaster:
        """The fit that was tested."""
        panel = self.plan.panel
        seen = panel.part(panel.series, self.plan.folds[-1].fit_end)
        backtest = self._backtester.backtest(panel.variables)
        return forecaster_from(self.recipe, self.results, seen, backtest)


def forecaster_from(
    recipe: Recipe, results: Mapping[Member, Sequence[FitResult]], seen: Panel, backtest: Backtest
) -> Forecaster:
    members = {
        member: Fitted.joined([fit.fitted for fit in results[member] if fit.fitted])
        for member in recipe.shares
    }
    scales = {
        region: Normals.of(series, seen.target, len(backtest.spread[region])).error_scale
        for region, series in seen.series.items()
    }
    return Forecaster(recipe, members, scales, backtest)
