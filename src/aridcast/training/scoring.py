"""Scores one month ahead."""

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.evaluation.metrics import group_scores, skill
from aridcast.training.targets import Targets


def prediction_table(targets: Targets, leads: np.ndarray) -> pd.DataFrame:
    """The measured months, indexed by their rows in ``targets``."""
    table = targets.rows[["region", "fold", "period"]].assign(
        observed=targets.observed[:, 0],
        predicted=leads[:, 0],
        climatology=targets.climatology[:, 0],
    )
    table.insert(0, "date", as_dates(targets.rows.origin.to_numpy()))
    return table.dropna(subset=["observed", "predicted"])


def score_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each period, region and fold."""
    keys = ["period", "region", "fold"]
    scores = group_scores(predictions, keys)
    usual = group_scores(predictions.assign(predicted=predictions.climatology), keys).rmse
    skills = list(map(skill, scores.rmse, usual))
    return scores.assign(climatology_rmse=usual, skill=skills).reset_index()


def mean_scores(scores: pd.DataFrame) -> dict[str, float]:
    """``cv_rmse``, ``test_r2`` and so on: means over folds, then over regions."""
    by_region = scores.drop(columns="fold").groupby(["period", "region"]).mean()
    means = by_region.groupby("period").mean()
    # From the mean errors: a mean of ratios would favour the folds that happen to be easy.
    means["skill"] = list(map(skill, means.rmse, means.pop("climatology_rmse")))
    return {f"{period}_{metric}": value for (period, metric), value in means.stack().items()}


def stability(scores: pd.DataFrame) -> dict[str, float]:
    """How evenly the CV scores hold over regions and folds."""
    cv = scores[scores.period == "cv"]
    r2 = cv.groupby("region").r2.mean()
    # Rounding alone is no gain.
    gain = cv.climatology_rmse * (1 - 1e-5) - cv.rmse
    return {
        "cv_r2_worst_region": r2.min(skipna=False),
        "cv_r2_sd": r2.std(),
        "cv_folds_won": (gain.groupby(cv.fold).mean() > 0).mean(),
        "cv_regions_won": (gain.groupby(cv.region).mean() > 0).mean(),
    }
