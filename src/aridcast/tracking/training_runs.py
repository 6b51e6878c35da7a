"""The runs that ``train`` writes: a summary for each candidate, and under it one for each fit."""

from aridcast.features.folds import FINAL
from aridcast.models.baselines import BASELINES
from aridcast.tracking.runs import OpenRun, Recorder
from aridcast.training.candidate import Candidate, mean_scores, prediction_table
from aridcast.training.fit import FitResult

TRAIN_RUN = "aridcast.train_run"
FIT_COUNT = "aridcast.fits"
MODEL = "aridcast.model"
PANEL_FILE = "panel.npz"
FORECASTER_FOLDER = "forecaster"


def log_candidate(recorder: Recorder, train: OpenRun, candidate: Candidate, sigmas: float) -> None:
    model, results = candidate.recipe.model, candidate.results
    # A baseline is a few sums: its folds are rows of scores.csv, not runs.
    fits = [] if model in BASELINES else results
    with recorder.run(
        "candidate",
        model,
        params={"model": model},
        tags={MODEL: model, TRAIN_RUN: train.id, FIT_COUNT: str(len(fits))},
        times=(min(r.started for r in results), max(r.ended for r in results)),
    ) as run:
        for result in fits:
            _log_fit(recorder, run, candidate, result)
        if candidate.failure:
            run.fail(candidate.failure)
            return
        run.log_metrics(candidate.summary)
        run.log_tables(
            {
                "scores": candidate.scores,
                "predictions": prediction_table(results),
                "test_predictions": candidate.test_predictions(sigmas),
            }
        )
        if fits:
            with run.artefacts() as folder:
                candidate.forecaster().save(folder / FORECASTER_FOLDER)


def _log_fit(recorder: Recorder, parent: OpenRun, candidate: Candidate, result: FitResult) -> None:
    model = candidate.recipe.model
    region = "pooled" if candidate.recipe.pooled else next(iter(result.transforms))
    with recorder.run(
        "fit" if result.fold == FINAL else "cv_fold",
        f"{model} · {region} · {result.fold}",
        params={"model": model, "region": region, "fold": result.fold},
        parent=parent,
        times=(result.started, result.ended),
    ) as run:
        if result.failure:
            run.fail(result.failure)
            return
        epochs = {"epochs": len(result.curves["loss"]), "best_epoch": result.best_epoch}
        run.log_metrics(mean_scores(candidate.fit_scores[result]) | epochs, result.curves)
        run.log_tables({"predictions": prediction_table([result])})
