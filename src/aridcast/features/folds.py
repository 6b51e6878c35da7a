"""The split of a record into training, validation and test years, and its walk-forward folds."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import TimeSeriesSplit

from aridcast.data.months import january, span_label
from aridcast.data.panel import Panel, Series
from aridcast.errors import InputError
from aridcast.settings import CrossValidation, Split

FINAL = "final"
LEAST_FOLD_MONTHS = 6
LEAST_MEASURED = 3


@dataclass(frozen=True)
class Fold:
    """A fit learns from months before ``fit_end`` and stops early on ``stopping``.

    ``scored`` maps each reported period (cv, or validation and test) to its months.
    """

    name: str
    fit_end: int
    stopping: range
    scored: dict[str, range]
    regions: tuple[str, ...]


def make_folds(panel: Panel, split: Split, cv: CrossValidation) -> list[Fold]:
    """The CV folds, then the final fit. None depends on a model's window."""
    fit_end, validation, test = _periods(panel.span, split, cv)

    def fold(name: str, stopping: range, scored: dict[str, range], end: int) -> Fold:
        regions = (r for r, s in panel.series.items() if _can_fit(s, end, stopping, cv.lead_in))
        return Fold(name, end, stopping, scored, tuple(regions))

    targets = np.arange(panel.span.start + cv.lead_in, fit_end)
    folds = []
    for number, (_, held) in enumerate(TimeSeriesSplit(cv.folds).split(targets), start=1):
        months = range(targets[held[0]], targets[held[-1]] + 1)
        folds.append(fold(f"cv{number}", months, {"cv": months}, months.start))
    final = fold(FINAL, validation, {"validation": validation, "test": test}, fit_end)

    for region, series in panel.series.items():
        if region not in final.regions or not any(region in f.regions for f in folds):
            raise InputError(
                f"The record of {region} ({span_label(range(series.start, series.end))}) is too "
                f"short or has too many gaps. It needs {cv.lead_in + LEAST_FOLD_MONTHS} months "
                f"before the last CV fold ({span_label(folds[-1].stopping)}), and measurements in "
                f"that fold and in {span_label(validation)}. Check its spelling, move the split, "
                "or leave it out with --set regions=[...]."
            )
    return [*(f for f in folds if f.regions), final]


def _periods(span: range, split: Split, cv: CrossValidation) -> tuple[int, range, range]:
    """Unless set, the last fifth of the years is the test and the tenth before it validation."""
    years = len(span) // 12
    validation_years = max(1, round(years / 10))
    test_start = split.test_start
    if test_start is None and split.train_end is not None:
        test_start = min(split.train_end + 1 + validation_years, span[-1] // 12)
    elif test_start is None:
        test_start = span.stop // 12 - max(1, round(years / 5))
    train_end = test_start - 1 - validation_years if split.train_end is None else split.train_end
    if not train_end < test_start <= span[-1] // 12:
        raise InputError(
            "split.test_start must come after split.train_end and within the record "
            f"({span_label(span)}); got training to {train_end} and a test from {test_start}."
        )

    # With no year between the two, the last training years are held out for early stopping.
    if test_start == train_end + 1:
        train_end -= validation_years
    fit_end = january(train_end + 1)
    needed = cv.lead_in + LEAST_FOLD_MONTHS * (cv.folds + 1)
    if fit_end - span.start < needed:
        raise InputError(
            f"The record ({span_label(span)}) is too short: it leaves "
            f"{max(fit_end - span.start, 0)} months for training, and {cv.folds} folds need "
            f"{needed}, followed by a validation year and a test year."
        )
    return fit_end, range(fit_end, january(test_start)), range(january(test_start), span.stop)


def _can_fit(series: Series, fit_end: int, stopping: range, lead_in: int) -> bool:
    training = range(series.start + lead_in, fit_end)
    return (
        len(training) >= LEAST_FOLD_MONTHS
        and len(series.observed(training)) >= LEAST_MEASURED
        and len(series.observed(stopping)) >= LEAST_MEASURED
        and not np.isnan(series.values[: fit_end - series.start]).all(axis=0).any()
    )
