"""One fit: a Member on one fold, for one region or several pooled. Pure, so a worker can do it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from aridcast.data.panel import Panel
from aridcast.features.folds import FINAL, Fold
from aridcast.features.windows import LEAST_ANOMALY_MONTHS, Examples, examples, learnable_months
from aridcast.models.chains import Chains, Network, Start
from aridcast.models.fitted import Fitted, RegionFit, Weights
from aridcast.models.linear.terms import weighted_sums
from aridcast.models.recipe import Member
from aridcast.settings import LEADS, Study
from aridcast.training.base import fit_base
from aridcast.training.held_out import MOST_SHUFFLES, HeldOut, Predictions


@dataclass(frozen=True, eq=False)
class Fit:
    """``panel`` ends with the fold's last scored month. ``years`` of the study precede the fold."""

    member: Member
    fold: Fold
    panel: Panel
    years: int
    study: Study

    @property
    def is_cv(self) -> bool:
        return bool(self.fold.scored) and self.fold.name != FINAL


@dataclass(eq=False)
class FitResult:
    """A CV fit's model is not kept, and a refit has nothing held out to predict."""

    fold: str
    regions: tuple[str, ...]
    started: float
    ended: float = 0.0
    fitted: Fitted | None = None
    predictions: Predictions | None = None
    curves: dict[str, list[float]] = field(default_factory=dict)
    best_epoch: int = 0
    failure: str | None = None


def fits_of(member: Member, folds: Sequence[Fold], panel: Panel, study: Study) -> list[Fit]:
    return [
        Fit(
            member,
            fold,
            panel.part(group, max([fold.fit_end, *(m.stop for m in fold.scored.values())])),
            (fold.fit_end - panel.span.start) // 12,
            study,
        )
        for fold in folds
        for group in ([fold.regions] if member.pooled else [(r,) for r in fold.regions])
    ]


def run_fits(fits: Sequence[Fit]) -> list[FitResult]:
    return [run_fit(fit) for fit in fits]


def run_fit(fit: Fit) -> FitResult:
    """A fit that diverges is reported in its result, so that the others go on."""
    member, fold, study = fit.member, fit.fold, fit.study
    result = FitResult(fold.name, tuple(fit.panel.series), started=time.time())
    seen = fit.panel.part(fit.panel.series, fold.fit_end)
    regions = fit_base(member, seen, fold.fit_end, study.quality.interpolate_drivers)
    try:
        network, weights = _train(fit, regions, result) if member.is_network else (None, [])
        if fold.scored:
            held_out = HeldOut(regions, network, member.window, fit.panel, fold)
            shuffles = min(fit.years, MOST_SHUFFLES)
            result.predictions = held_out.predictions(shuffles, study)
        if not fit.is_cv:
            paths = Chains(regions, Start.after(fit.panel, LEADS), member.window).run(network)
            own = zip(regions.items(), paths, strict=True)
            expecting = {region: replace(each, expected=path) for (region, each), [path] in own}
            result.fitted = Fitted(expecting, [weights])
    except FloatingPointError as error:
        result.failure = str(error)
    result.ended = time.time()
    return result


def _train(fit: Fit, regions: dict[str, RegionFit], result: FitResult) -> tuple[Network, Weights]:
    # Imported here so that the parent process, which plans fits, never loads TensorFlow.
    from aridcast.training.trainer import trainer_for

    months, (windows, targets) = _residual_examples(fit, regions)
    learning, stopping = months < fit.fold.fit_end, np.isin(months, fit.fold.stopping)
    if not stopping.any():
        distinct = np.unique(months[learning])
        tail = min(max(12, len(distinct) // 5), len(distinct) // 2)
        stopping = learning & (months >= distinct[-tail])
        learning &= ~stopping

    trainer = trainer_for(fit.member, windows.shape[-1])
    trained = trainer.fit(
        Examples(windows[learning], targets[learning]),
        Examples(windows[stopping], targets[stopping]),
        fit.study.cv if fit.is_cv else fit.study.training,
        fit.study.plateau,
    )
    result.curves, result.best_epoch = trained.curves, trained.best_epoch
    return trainer.predict, trained.weights


def _residual_examples(fit: Fit, regions: dict[str, RegionFit]) -> tuple[np.ndarray, Examples]:
    """What the base leaves of each month that a network may learn from or stop on."""
    window = fit.member.window
    lead_in = min(window, LEAST_ANOMALY_MONTHS) if fit.member.transform != "zscore" else window
    parts = []
    for region, series in fit.panel.series.items():
        own = regions[region]
        seen = own.inputs(series.before(max(fit.fold.fit_end, fit.fold.stopping.stop)))
        months = learnable_months(seen, lead_in)
        windows, targets = examples(seen, own.transform, months, max(window, own.linear.shape[1]))
        base = weighted_sums(own.linear[None], windows, months)[:, 0]
        parts.append((months, windows[:, -window:].copy(), (targets - base).astype(np.float32)))
    months, windows, targets = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return months, Examples(windows, targets)
