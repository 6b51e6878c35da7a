"""Whether one forecast beats another by more than chance."""

import functools

import numpy as np
import pandas as pd
from scipy.special import stdtr

BLOCK_MONTHS = 6
RESAMPLES = 1000
# A lead over a rival counts as real above this confidence.
BEYOND_NOISE = 0.95


def confidence_of_lead(
    months: np.ndarray,
    regions: np.ndarray,
    errors: np.ndarray,
    rival_errors: np.ndarray,
    memory: int = 0,
) -> float:
    """One minus the one-sided p-value that the RMSE, as a mean over regions, is below the rival's.

    A circular block bootstrap of months gives the standard error of the log of their ratio. All
    regions are drawn together, since they share their weather. Student's t allows for few blocks.
    ``memory`` is for how many months errors are known to persist, and lengthens the blocks.
    """
    month, region = (np.unique(keys, return_inverse=True)[1] for keys in (months, regions))
    count = month.max(initial=0) + 1
    length = max(BLOCK_MONTHS, memory)
    blocks = count // length
    if blocks < 2:
        return 0.0
    cells = np.zeros((3, count, region.max() + 1))
    cells[:, month, region] = np.ones_like(errors), errors**2, rival_errors**2
    counts, ours, theirs = _times_drawn(count, length) @ cells
    # The floor makes a tie out of forecasts that are both right to within rounding.
    rmses = np.sqrt(np.array([ours, theirs]) / np.maximum(counts, 1)).sum(axis=-1) + 1e-5
    leads = np.log(rmses[1] / rmses[0])
    noise = leads[1:].std() * np.sqrt(blocks / (blocks - 1))
    return float(stdtr(blocks - 1, leads[0] / max(noise, 1e-4)))


def skilful_leads(by_lead: pd.DataFrame) -> int:
    """How many months ahead a backtest beats climatology by more than noise, without a break."""
    return int(((by_lead.confidence > BEYOND_NOISE) & (by_lead.skill > 0)).cummin().sum())


@functools.lru_cache(maxsize=128)
def _times_drawn(months: int, length: int) -> np.ndarray:
    """(resample, month). The first resample is the record itself."""
    firsts = np.random.default_rng(0).integers(months, size=(RESAMPLES, months // length + 1))
    drawn = (firsts[..., None] + np.arange(length)).reshape(RESAMPLES, -1)[:, :months]
    return np.array([np.ones(months), *(np.bincount(d % months, minlength=months) for d in drawn)])
