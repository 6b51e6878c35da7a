"""The runs that fits leave: a summary for each candidate, and under it one for each fit."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from aridcast.features.folds import FINAL
from aridcast.models.forecaster_files import save_forecaster
from aridcast.models.recipe import Member
from aridcast.tracking.runs import OpenRun, Recorder
from aridcast.training.candidate import Candidate
from aridcast.training.fit import FitResult
from aridcast.training.fit_files import save_fits
from aridcast.training.refit import REFIT
from aridcast.training.scoring import mean_scores

TRAIN_RUN = "aridcast.train_run"
FIT_COUNT = "aridcast.fits"
MODEL = "aridcast.model"
RECIPE = "aridcast.recipe"
# Followed by the id of a later train run that took the candidate over.
REUSED_BY = "aridcast.reused_by."
PANEL_FILE = "panel.npz"
FORECASTER_FOLDER = "forecaster"
FITS_FILE = "fits.npz"
FIT_KINDS = {FINAL: "fit", REFIT: "refit"}
LEAD_METRICS = ["rmse", "skill", "hit_rate", "false_alarm_rate", "coverage", "width", "crps"]


def log_candidate(
    recorder: Recorder, train: OpenRun, candidate: Candidate, *, nested: bool = False
) -> None:
    """A linear model is a few sums: its folds are rows of scores.csv, not runs."""
    name, shares = candidate.recipe.name, candidate.recipe.shares
    count = sum(len(candidate.results[member]) for member in candidate.introduces)
    parts = ", ".join(dict.fromkeys(member.model for member in shares))
    with recorder.run(
        "candidate",
        candidate.title,
        params={"model": name, "parts": parts} | _own_settings(next(iter(shares))),
        parent=train if nested else None,
        tags={
            MODEL: name,
            RECIPE: candidate.recipe.identity,
            TRAIN_RUN: train.id,
            FIT_COUNT: str(count),
        },
        times=(min(f.started for f in candidate.fits), max(f.ended for f in candidate.fits)),
    ) as run:
        for member in candidate.introduces:
            _log_fits(recorder, run, member, candidate.alone(member))
        if candidate.failure:
            run.fail(candidate.failure)
            return
        curves = {
            f"by_lead/{period}_{metric}": rows[metric].tolist()
            for period, rows in candidate.by_lead.groupby("period")
            for metric in LEAD_METRICS
        }
        run.log_metrics(candidate.summary, curves)
        tables = {
            "scores": candidate.scores,
            "predictions": candidate.predictions,
            "test_predictions": candidate.test_predictions(),
            "by_lead": candidate.by_lead,
            "importance": pd.DataFrame(candidate.forecaster.backtest.importance),
        }
        run.log_tables({key: table for key, table in tables.items() if len(table.columns)})
        with run.artefacts() as folder:
            save_forecaster(candidate.forecaster, folder / FORECASTER_FOLDER)
            save_fits(candidate, folder / FITS_FILE)


def log_refit(recorder: Recorder, parent: OpenRun, member: Member, fit: FitResult) -> None:
    with _fit_run(recorder, parent, member, fit) as run:
        run.log_metrics(_epochs(fit), fit.curves)


def _log_fits(recorder: Recorder, parent: OpenRun, member: Member, alone: Candidate) -> None:
    for fit in alone.results[member]:
        with _fit_run(recorder, parent, member, fit) as run:
            if fit.failure:
                run.fail(fit.failure)
            elif alone.failure:
                run.log_metrics(_epochs(fit), fit.curves)
            else:
                scores, predictions = (
                    table[(table.fold == fit.fold) & table.region.isin(fit.regions)]
                    for table in (alone.scores, alone.predictions)
                )
                run.log_metrics(mean_scores(scores) | _epochs(fit), fit.curves)
                run.log_tables({"predictions": predictions})


@contextmanager
def _fit_run(
    recorder: Recorder, parent: OpenRun, member: Member, fit: FitResult
) -> Iterator[OpenRun]:
    region = "pooled" if member.pooled else fit.regions[0]
    with recorder.run(
        FIT_KINDS.get(fit.fold, "cv_fold"),
        f"{member.model} · {region} · {fit.fold}",
        params={"model": member.model, "region": region, "fold": fit.fold} | _own_settings(member),
        parent=parent,
        times=(fit.started, fit.ended),
    ) as run:
        yield run


def _own_settings(member: Member) -> dict[str, str]:
    """Those in which a network may differ from its study."""
    own = {
        "seed": member.seed,
        "network.optimizer": member.optimizer,
        "network.learning_rate": member.learning_rate,
    }
    return {key: str(value) for key, value in own.items() if member.is_network}


def _epochs(fit: FitResult) -> dict[str, float]:
    return {"epochs": len(fit.curves["loss"]), "best_epoch": fit.best_epoch} if fit.curves else {}
