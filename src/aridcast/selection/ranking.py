"""Which candidates a policy selects, and why each of the others lost."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from aridcast.models.linear import LINEAR_MODELS
from aridcast.models.recipe import BASELINES, CLIMATOLOGY, is_architecture
from aridcast.settings import Policy, Section

LEADERBOARD_COLUMNS = [
    *("model", "cv_rmse", "cv_r2", "cv_skill", "stable", "selected", "test_rmse", "test_r2"),
    *("cv_r2_worst_region", "cv_r2_sd", "cv_mae", "cv_nse", "cv_accuracy"),
    *("test_skill", "test_mae", "test_nse", "test_accuracy", "reason", "run_id"),
    *("cv_folds_won", "cv_regions_won", "cv_confidence"),
    *("cv_coverage", "cv_width", "cv_crps", "test_coverage", "test_width", "test_crps"),
    *("hindcast_skill", "hindcast_confidence", "projects", "members"),
]
# For each bar of a policy: the score that must clear it, and that score's name in a verdict.
STABILITY_BARS = {
    "mean_r2_above": ("cv_r2", "mean CV R²"),
    "worst_region_r2_above": ("cv_r2_worst_region", "worst region's CV R²"),
    "skill_above": ("cv_skill", "CV skill"),
    "folds_won_above": ("cv_folds_won", "share of folds won"),
    "regions_won_above": ("cv_regions_won", "share of regions won"),
    "confidence_above": ("cv_confidence", "confidence in its skill"),
}
HINDCAST_BARS = {
    "skill_above": ("hindcast_skill", "hindcast skill"),
    "confidence_above": ("hindcast_confidence", "share of weather shuffles beaten"),
}


@dataclass(frozen=True)
class Entry:
    model: str
    run_id: str
    scores: Mapping[str, float]
    train_run: str = ""


def rank(entries: Sequence[Entry], policy: Policy, *, projecting: bool = True) -> pd.DataFrame:
    """The leaderboard, best first. Only CV scores are read; ties go by name.

    ``selected`` marks the outlook model, and ``projects`` the projection model.
    """

    def merit(entry: Entry) -> float:
        value = entry.scores[policy.rank_by]
        return -math.inf if math.isnan(value) else value

    ranked = sorted(_without_luck(entries), key=lambda entry: (-merit(entry), entry.model))
    faults = {e.model: _missed(e.scores, policy.stable, STABILITY_BARS) for e in ranked}
    allowed = [e for e in ranked if policy.select_baselines or e.model not in BASELINES]
    stable = [entry for entry in allowed if not faults[entry.model]]
    # A climatology from format version 1 has no backtest, and no model to register.
    fallback = [e for e in allowed if e.model == CLIMATOLOGY and "cv_confidence" in e.scores]
    winner = next(iter(stable + fallback), None)
    projector = next(
        (e for e in stable if is_architecture(e.model) and not hindcast_fault(e.scores, policy)),
        None,
    )

    rows = []
    for entry in ranked:
        standing = f"{policy.rank_by} {merit(entry):.3f}"
        if entry is winner:
            reason = f"the best stable model: {standing}" if stable else "no other model is stable"
        elif entry not in allowed:
            reason = "a baseline: shown for comparison, never registered"
        elif winner and entry in stable:
            reason = f"stable, but {standing} is behind {winner.model} ({merit(winner):.3f})"
        else:
            reason = f"not stable: {faults[entry.model]}"
        verdict = {
            "stable": not faults[entry.model],
            "selected": entry is winner,
            "projects": projecting and entry is projector,
            "reason": reason,
        }
        rows.append({"model": entry.model, "run_id": entry.run_id, **entry.scores, **verdict})
    return pd.DataFrame(rows, columns=LEADERBOARD_COLUMNS)


def _without_luck(entries: Sequence[Entry]) -> list[Entry]:
    """One network in twelve looks sure by chance, so none counts as surer than the median one."""
    networks = pd.DataFrame([e.scores for e in entries if is_architecture(e.model)])
    medians = networks.filter(["cv_confidence", "hindcast_confidence"]).median()

    def capped(scores: Mapping[str, float]) -> dict[str, float]:
        return {key: min(value, medians.get(key, value)) for key, value in scores.items()}

    return [e if e.model in LINEAR_MODELS else replace(e, scores=capped(e.scores)) for e in entries]


def policy_fault(model: str, scores: Mapping[str, float], policy: Policy) -> str:
    """Why a policy would never select that model, or nothing."""
    if model in BASELINES and not policy.select_baselines:
        return "it is a baseline"
    return "" if model == CLIMATOLOGY else _missed(scores, policy.stable, STABILITY_BARS)


def hindcast_fault(scores: Mapping[str, float], policy: Policy) -> str:
    return _missed(scores, policy.hindcast, HINDCAST_BARS)


def _missed(scores: Mapping[str, float], bars: Section, keys: Mapping[str, tuple[str, str]]) -> str:
    faults = []
    for setting, bar in bars.model_dump(exclude_none=True).items():
        score, words = keys[setting]
        value = scores.get(score, math.nan)
        if math.isnan(value):
            faults.append(f"{words} is unknown")
        elif value <= bar:
            faults.append(f"{words} {value:.3f} is not above {bar:g}")
    return "; ".join(faults)
