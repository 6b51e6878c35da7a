"""Figures of a search."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator


def history_figure(trials: pd.DataFrame, label: str) -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(trials.trial, trials.cv_rmse, "o", label="complete")
    axes.step(trials.trial, trials.cv_rmse.cummin().ffill(), where="post", label="best so far")
    stopped = trials.trial[trials.cv_rmse.isna()]
    along_the_top = axes.get_xaxis_transform()
    axes.scatter(
        stopped,
        [0.97] * len(stopped),
        marker="x",
        label="pruned or failed",
        c="grey",
        transform=along_the_top,
    )
    axes.set(xlabel="Trial", ylabel="CV RMSE", title=f"Search history, {label}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.12)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def importance_figure(importance: Mapping[str, float], label: str) -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.barh(list(importance), list(importance.values()))
    axes.invert_yaxis()
    axes.set(xlabel="Share of importance", title=f"Which settings matter, {label}")
    if not importance:
        axes.text(
            0.5, 0.5, "Too few complete trials to tell", ha="center", transform=axes.transAxes
        )
    return figure
