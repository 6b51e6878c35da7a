"""Which candidate a policy selects, and why each of the others lost."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from aridcast.models.baselines import BASELINES
from aridcast.settings import Policy

LEADERBOARD_COLUMNS = [
    *("model", "cv_rmse", "cv_r2", "cv_skill", "stable", "selected", "test_rmse", "test_r2"),
    *("cv_r2_worst_region", "cv_r2_sd", "cv_mae", "cv_nse", "cv_accuracy"),
    *("test_skill", "test_mae", "test_nse", "test_accuracy", "reason", "run_id"),
]


@dataclass(frozen=True)
class Entry:
    model: str
    run_id: str
    scores: Mapping[str, float]


def rank(entries: Sequence[Entry], policy: Policy) -> pd.DataFrame:
    """The leaderboard, best first. Only CV scores are read; ties go by name."""

    def merit(entry: Entry) -> float:
        value = entry.scores[policy.rank_by]
        return -math.inf if math.isnan(value) else value

    rows, winner = [], None
    for entry in sorted(entries, key=lambda entry: (-merit(entry), entry.model)):
        instability = _instability(entry.scores, policy)
        standing = f"{policy.rank_by} {merit(entry):.3f}"
        if entry.model in BASELINES:
            reason = "a baseline: shown for comparison, never registered"
        elif instability:
            reason = f"not stable: {instability}"
        elif winner:
            reason = f"stable, but {standing} is behind {winner.model} ({merit(winner):.3f})"
        else:
            winner, reason = entry, f"the best stable network: {standing}"
        verdict = {"stable": not instability, "selected": entry is winner, "reason": reason}
        rows.append({"model": entry.model, "run_id": entry.run_id, **entry.scores, **verdict})
    return pd.DataFrame(rows, columns=LEADERBOARD_COLUMNS)


def _instability(scores: Mapping[str, float], policy: Policy) -> str | None:
    rules = [
        ("mean CV R²", scores["cv_r2"], policy.stable.mean_r2_above),
        ("worst region's CV R²", scores["cv_r2_worst_region"], policy.stable.worst_region_r2_above),
    ]
    # Written as "not above" so that NaN fails.
    broken = [f"{what} {r2:.3f} is not above {bar:g}" for what, r2, bar in rules if not r2 > bar]
    return "; ".join(broken) or None
