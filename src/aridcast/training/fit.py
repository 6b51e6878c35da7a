"""One fit: a Recipe on one fold, for one region or several pooled. Pure, so a worker can do it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.folds import FINAL, Fold
from aridcast.features.transform import Transform
from aridcast.features.windows import Examples, examples, windows_before
from aridcast.models.baselines import BASELINES, Predictor, climatology
from aridcast.models.forecaster import Weights
from aridcast.models.recipe import Recipe
from aridcast.settings import Study


@dataclass(frozen=True, eq=False)
class Fit:
    recipe: Recipe
    fold: Fold
    series: dict[str, Series]
    study: Study


@dataclass(frozen=True, eq=False)
class Predictions:
    """One month ahead, for the measured months of one region in one scored period."""

    region: str
    period: str
    months: np.ndarray
    observed: np.ndarray
    predicted: np.ndarray
    climatology: np.ndarray


@dataclass(eq=False)
class FitResult:
    fold: str
    transforms: dict[str, Transform]
    started: float
    ended: float = 0.0
    predictions: list[Predictions] = field(default_factory=list)
    weights: Weights = field(default_factory=list)
    curves: dict[str, list[float]] = field(default_factory=dict)
    best_epoch: int = 0
    failure: str | None = None


def run_fits(fits: Sequence[Fit]) -> list[FitResult]:
    return [run_fit(fit) for fit in fits]


def run_fit(fit: Fit) -> FitResult:
    """A fit that diverges is reported in its result, so that the others go on."""
    interpolate = fit.study.quality.interpolate_drivers
    transforms = {
        region: Transform.fit(series, fit.fold.fit_end, interpolate_drivers=interpolate)
        for region, series in fit.series.items()
    }
    result = FitResult(fit.fold.name, transforms, started=time.time())
    try:
        predict = BASELINES.get(fit.recipe.model) or _train(fit, result)
        result.predictions = _predict_scored_months(fit, transforms, predict)
    except FloatingPointError as error:
        result.failure = str(error)
    result.ended = time.time()
    return result


def _train(fit: Fit, result: FitResult) -> Predictor:
    # Imported here so that the parent process, which plans fits, never loads TensorFlow.
    from aridcast.training.trainer import trainer_for

    window, is_final = fit.recipe.window, fit.fold.name == FINAL

    def pooled(period: range) -> Examples:
        parts = [examples(s, result.transforms[r], period, window) for r, s in fit.series.items()]
        return Examples(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    training = pooled(range(fit.fold.fit_end))
    trainer = trainer_for(fit.recipe, training.windows.shape[-1], fit.study.seed)
    stopping = fit.study.training if is_final else fit.study.cv
    trained = trainer.fit(training, pooled(fit.fold.stopping), stopping, fit.study.plateau)
    result.curves, result.best_epoch = trained.curves, trained.best_epoch
    if is_final:
        result.weights = trained.weights

    def predict(series: Series, transform: Transform, months: np.ndarray) -> np.ndarray:
        scaled = trainer.predict(windows_before(series, transform, months, window))
        return transform.unscale_target(scaled)

    return predict


def _predict_scored_months(
    fit: Fit, transforms: dict[str, Transform], predict: Predictor
) -> list[Predictions]:
    predictions = []
    for region, series in fit.series.items():
        for period, span in fit.fold.scored.items():
            months = series.observed(span)
            if months.size == 0:
                continue
            predicted = predict(series, transforms[region], months)
            if not np.isfinite(predicted).all():
                raise FloatingPointError("a prediction was not finite")
            usual = climatology(series, transforms[region], months)
            observed = series.target(months)
            predictions.append(Predictions(region, period, months, observed, predicted, usual))
    return predictions
