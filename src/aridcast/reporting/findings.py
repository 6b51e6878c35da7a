"""What a selection found, and how far to trust it, in plain sentences."""

from collections.abc import Iterator, Mapping

import pandas as pd

from aridcast.errors import some_of
from aridcast.evaluation.bootstrap import BEYOND_NOISE, confidence_of_lead
from aridcast.models.forecaster import Backtest
from aridcast.models.recipe import BASELINES, CLIMATOLOGY, TUNED, is_architecture
from aridcast.selection.ranking import hindcast_fault
from aridcast.settings import Policy

NO_SKILL = "The record shows no skill: no model beats climatology reliably."
MOST_NAMED = 10
# Stricter than for one comparison, since the champion was picked for its lead on these months.
BEST_OF_MANY_BEYOND_NOISE = 0.99


def selection_findings(
    leaderboard: pd.DataFrame,
    predictions: Mapping[str, pd.DataFrame],
    backtest: Backtest,
) -> list[str]:
    """``predictions`` has the CV months of the selected model and of the baselines."""
    board = leaderboard.set_index("model")
    name = board.selected.idxmax()
    if name == CLIMATOLOGY:
        opening = [NO_SKILL, "Selected climatology: its forecast is the calendar month's mean."]
    else:
        opening = [
            f"Selected {name}, {board.reason[name]}.",
            *_against_baselines(board, name, predictions),
            *_against_climatology(board, name, predictions),
            *_what_matters(backtest),
        ]
    if name.startswith(TUNED):
        opening.append("It was tuned on these same folds, so its CV scores are optimistic.")
    return opening


def _against_baselines(
    board: pd.DataFrame, name: str, predictions: Mapping[str, pd.DataFrame]
) -> Iterator[str]:
    rivals, ours = board[board.index.isin(BASELINES)].drop(name, errors="ignore"), board.loc[name]
    if rivals.empty:
        return
    best = rivals.cv_rmse.idxmin()
    figures = f"CV RMSE {ours.cv_rmse:.4f} against {rivals.cv_rmse[best]:.4f}"
    errors = [table.predicted - table.observed for table in (predictions[name], predictions[best])]
    confidence = confidence_of_lead(predictions[name].date, predictions[name].region, *errors)
    rival = f"the best {'other ' * (name in BASELINES)}baseline, {best}"
    if ours.cv_rmse >= rivals.cv_rmse[best]:
        yield f"It does not beat {rival} ({figures})."
    elif confidence > BEST_OF_MANY_BEYOND_NOISE:
        yield f"It beats {rival}, by more than noise ({figures})."
    else:
        yield f"It does not beat {rival}, by more than noise ({figures})."
    better = rivals.test_rmse[rivals.test_rmse <= ours.test_rmse]
    if len(better):
        names = " or ".join(f"{model} ({rmse:.4f})" for model, rmse in better.items())
        yield f"Its RMSE on the test years ({ours.test_rmse:.4f}) does not beat {names}."


def _against_climatology(
    board: pd.DataFrame, name: str, predictions: Mapping[str, pd.DataFrame]
) -> Iterator[str]:
    if board.cv_skill[name] > 0 and board.cv_confidence[name] <= BEYOND_NOISE:
        yield "Its lead over climatology is within noise: the record shows no skill to rely on."
    if CLIMATOLOGY not in predictions:
        return
    ours, usual = (_rmse_by_region(predictions[model]) for model in (name, CLIMATOLOGY))
    if behind := list(ours.index[ours >= usual]):
        yield f"In CV it does not beat climatology in {some_of(behind, MOST_NAMED)}."


def _rmse_by_region(table: pd.DataFrame) -> pd.Series:
    squares = ((table.predicted - table.observed) ** 2).groupby([table.region, table.fold])
    return (squares.mean() ** 0.5).groupby("region").mean()


def _what_matters(backtest: Backtest) -> Iterator[str]:
    rises = {
        r["variable"]: r["rmse_rise_percent"] for r in backtest.importance if r["lags"] == "all"
    }
    if rises:
        listed = ", ".join(f"{variable} {rise:+.0f}%" for variable, rise in rises.items())
        yield f"Its CV RMSE changes when an input's past is another year's: {listed}."


def projection_finding(leaderboard: pd.DataFrame, policy: Policy) -> str:
    board = leaderboard.set_index("model")
    if board.projects.any():
        return f"The projection model is {board.projects.idxmax()}."
    networks = board[board.stable & board.index.map(is_architecture)]
    if networks.empty:
        return "There is no projection model: no network is stable."
    fault = hindcast_fault(networks.iloc[0], policy)
    return (
        "There is no projection model: no stable network follows the weather when it runs free "
        f"through held-out years. For the best, {networks.index[0]}, {fault}."
    )
