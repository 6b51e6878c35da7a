"""A comparison of optimizers as tables and in words."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.evaluation.bootstrap import skilful_leads
from aridcast.evaluation.paper_tables import LEAST_SPEI, error_measures, statistics
from aridcast.models.chains import Start
from aridcast.models.recipe import TUNED
from aridcast.reporting.tables import as_text
from aridcast.training.candidate import Candidate


def error_table(candidates: Sequence[Candidate]) -> pd.DataFrame:
    """Scores are means over the seeds, each fitted alone. Test measures pool the regions."""
    rows = []
    for candidate in candidates:
        name, members = candidate.recipe.name, list(candidate.recipe.shares)
        row: dict[str, object] = {"model": name}
        if members[0].is_network:
            rate = "tuned" if name.startswith(TUNED) else "default"
            row |= {"optimizer": members[0].optimizer, "rate": rate}
            row |= {"learning_rate": members[0].learning_rate}
        if not candidate.failure:
            seeds = pd.DataFrame(_scores(candidate.alone(member)) for member in members)
            row |= {"cv_rmse": seeds.cv_rmse.mean(), "cv_rmse_sd": seeds.cv_rmse.std()}
            row |= {**seeds.mean(), "skill_ends": _skill_ends(candidate)}
        rows.append(row)
    table = pd.DataFrame(rows).sort_values(["rate", "cv_rmse", "model"], ignore_index=True)
    table.insert(4, "rank", table.groupby("rate").cv_rmse.rank(method="min").astype("Int64"))
    return table


def first_seed_tests(candidates: Sequence[Candidate]) -> dict[str, pd.DataFrame]:
    """The test months of each network that did not diverge, by name."""
    return {
        c.recipe.name: _tests(c.alone(next(iter(c.recipe.shares))))
        for c in candidates
        if not c.failure and next(iter(c.recipe.shares)).is_network
    }


def statistics_table(tests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    series = {"observed": next(iter(tests.values())).observed} if tests else {}
    series |= {name: table.predicted for name, table in tests.items()}
    return pd.DataFrame({"series": name} | statistics(values) for name, values in series.items())


def free_run_table(
    candidate: Candidate, starts: Sequence[Start], paths: Sequence[np.ndarray]
) -> pd.DataFrame:
    """``skilful`` marks the leads at which the backtest beats climatology."""
    skill_ends = _skill_ends(candidate)
    return pd.concat(
        pd.DataFrame(
            {
                "date": as_dates(start.months[0]),
                "region": start.region,
                "model": candidate.recipe.name,
                "predicted": path[0],
                "skilful": np.arange(path.size) < skill_ends,
            }
        )
        for start, path in zip(starts, paths, strict=True)
    )


def comparison_summary(errors: pd.DataFrame, leads: int, *, free_run: bool) -> str:
    shown = [
        "model",
        "learning_rate",
        "cv_rmse",
        "cv_rmse_sd",
        "test_rmse",
        "test_pearson_r2",
        "skill_ends",
    ]
    lines = ["", as_text(errors.reindex(columns=shown).dropna(axis="columns", how="all")), ""]
    for rate, rows in errors.dropna(subset="cv_rmse").groupby("rate"):
        best, worst = rows.iloc[0], rows.iloc[-1]
        lines.append(
            f"At {rate} rates, the CV RMSE runs from {best.cv_rmse:.4f} ({best.optimizer}) to "
            f"{worst.cv_rmse:.4f} ({worst.optimizer})."
        )
    if errors.cv_rmse_sd.notna().any():
        noise = errors.cv_rmse_sd.median()
        lines.append(f"Between seeds it varies by about {noise:.4f}: gaps near that mean nothing.")
    if "tuned" not in set(errors.rate):
        lines.append("A ranking at default rates may belong to the rates: see compare-optimizers.")
    lines.append(f"skill_ends is the last month ahead that beats climatology, of {leads} tested.")
    if free_run:
        lines.append(
            "Beyond it, the free run has no proven skill: it says nothing of later decades."
        )
    return "\n".join(lines)


def _tests(candidate: Candidate) -> pd.DataFrame:
    return candidate.predictions[candidate.predictions.period == "test"]


def _scores(alone: Candidate) -> dict[str, float]:
    tests, least = _tests(alone), LEAST_SPEI if alone.plan.study.drought else 1e-9
    measures = error_measures(tests.observed, tests.predicted, least)
    return {"cv_rmse": alone.cv_rmse} | {f"test_{name}": value for name, value in measures.items()}


def _skill_ends(candidate: Candidate) -> int:
    return skilful_leads(candidate.by_lead[candidate.by_lead.period == "cv"])
