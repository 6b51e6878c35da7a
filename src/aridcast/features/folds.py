"""The split of a record into training, validation and test years, and its walk-forward folds."""

from dataclasses import dataclass

import numpy as np

from aridcast.data.months import january, span_label
from aridcast.data.panel import Panel, Series
from aridcast.errors import InputError
from aridcast.settings import CrossValidation, Split

FINAL = "final"
LEAST_FOLD_MONTHS = 6
LEAST_MEASURED = 3
LEAST_TRAINING_YEARS = 4


@dataclass(frozen=True)
class Fold:
    """A fit learns from months before ``fit_end``, and a network stops early on ``stopping``.

    Where that is empty, it stops on the tail of its training months. ``scored`` maps each
    reported period (cv, or validation and test) to its months.
    """

    name: str
    fit_end: int
    stopping: range
    scored: dict[str, range]
    regions: tuple[str, ...]

    def origins(self, series: Series) -> dict[str, np.ndarray]:
        """For each period, the months of a region at which a scored forecast starts."""
        return {
            period: np.arange(months.start, min(months.stop, series.end))
            for period, months in self.scored.items()
        }


def make_folds(panel: Panel, split: Split, cv: CrossValidation) -> list[Fold]:
    """The CV folds, then the final fit. None depends on a model's window."""
    fit_end, validation, test = _periods(panel.span, split, cv)
    in_years = cv.blocks == "whole_years"

    def regions(end: int, measured_in: range) -> tuple[str, ...]:
        return tuple(r for r, s in panel.series.items() if _can_fit(s, end, measured_in, cv))

    if cv.blocks == "holdout":
        blocks = []
    elif in_years:
        blocks = _year_blocks(range(panel.span.start, test.start), cv)
    else:
        blocks = _equal_blocks(range(panel.span.start + cv.lead_in, fit_end), cv.folds)
    folds = [
        Fold(f"cv{n}", b.start, range(0) if in_years else b, {"cv": b}, regions(b.start, b))
        for n, b in enumerate(blocks, start=1)
    ]
    # Without folds, the validation years are what a policy selects on.
    scored = ({"validation" if blocks else "cv": validation} if validation else {}) | {"test": test}
    final = Fold(
        FINAL, fit_end, validation, scored, regions(fit_end, panel.span if in_years else validation)
    )

    last = blocks[-1] if blocks else validation
    for region, series in panel.series.items():
        if region not in final.regions or (folds and not any(region in f.regions for f in folds)):
            raise InputError(
                f"The record of {region} ({span_label(range(series.start, series.end))}) is too "
                f"short or has too many gaps. It needs {cv.lead_in + LEAST_FOLD_MONTHS} months "
                f"of training before a CV fold (the last is {span_label(last)}), and "
                "measurements in that fold"
                + ("" if in_years else f" and in {span_label(validation)}")
                + ". Check its spelling, move the split, or leave it out with --set regions=[...]."
            )
    return [*(f for f in folds if f.regions), final]


def _equal_blocks(months: range, count: int) -> list[range]:
    # Imported on use, since it takes a second.
    from sklearn.model_selection import TimeSeriesSplit

    return [months[held[0] : held[-1] + 1] for _, held in TimeSeriesSplit(count).split(months)]


def _year_blocks(months: range, cv: CrossValidation) -> list[range]:
    """The latest years, in blocks of up to an eighth of the record."""
    years = len(months) // 12
    scored = max(1, min(years - LEAST_TRAINING_YEARS, int(cv.most_share * years)))
    length = max(1, min(scored // cv.folds, round(years / 8)))
    size, count = 12 * length, min(cv.folds, scored // length)
    return [range(s, s + size) for s in range(months.stop - count * size, months.stop, size)]


def _periods(span: range, split: Split, cv: CrossValidation) -> tuple[int, range, range]:
    """Unless set, the last fifth of the years is the test.

    Equal blocks keep the tenth of the record before it for validation, and a holdout the last
    tenth of the training years. Whole years need none.
    """
    years, in_years = len(span) // 12, cv.blocks == "whole_years"
    validation_years = max(1, round(years / 10))
    test_start = split.test_start
    if test_start is None and split.train_end is not None:
        test_start = min(split.train_end + 1 + validation_years, span[-1] // 12)
    elif test_start is None:
        test_start = span.stop // 12 - max(1, round(years / 5))
    train_end = test_start - 1 if split.train_end is None else split.train_end
    if not train_end < test_start <= span[-1] // 12:
        raise InputError(
            "split.test_start must come after split.train_end and within the record "
            f"({span_label(span)}); got training to {train_end} and a test from {test_start}."
        )

    if cv.blocks == "holdout":
        validation_years = max(1, round((test_start - span.start // 12) / 10))
    if test_start == train_end + 1 and not in_years:
        train_end -= validation_years
    fit_end = january(train_end + 1)
    if in_years:
        needed, available = 12 * LEAST_TRAINING_YEARS, min(fit_end, january(test_start - 1))
    else:
        needed, available = cv.lead_in + LEAST_FOLD_MONTHS * (cv.folds + 1), fit_end
    if available - span.start < needed:
        raise InputError(
            f"The record ({span_label(span)}) is too short: it leaves "
            f"{max(available - span.start, 0)} months for training, and the folds need "
            f"{needed}, followed by a validation year and a test year."
        )
    return fit_end, range(fit_end, january(test_start)), range(january(test_start), span.stop)


def _can_fit(series: Series, fit_end: int, measured_in: range, cv: CrossValidation) -> bool:
    training = range(series.start + cv.lead_in, fit_end)
    return (
        len(training) >= LEAST_FOLD_MONTHS
        and len(series.observed(training)) >= LEAST_MEASURED
        and len(series.observed(measured_in)) >= LEAST_MEASURED
        and not np.isnan(series.before(fit_end).values).all(axis=0).any()
    )
