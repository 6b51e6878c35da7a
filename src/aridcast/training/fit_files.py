"""A candidate's held-out predictions as a file, from which its fits' results can be restored."""

from pathlib import Path

import numpy as np

from aridcast.models.forecaster import Forecaster
from aridcast.training.candidate import Candidate
from aridcast.training.contest import Results
from aridcast.training.fit import FitResult
from aridcast.training.held_out import Predictions
from aridcast.training.plan import Plan


def save_fits(candidate: Candidate, path: Path) -> None:
    """Of the linear model that it is, or of the networks that it introduces."""
    members = list(candidate.recipe.shares)
    arrays = {
        f"{members.index(member)}-{number}-{name}": values
        for member in (members if len(members) == 1 else candidate.introduces)
        for number, fit in enumerate(candidate.results[member])
        if fit.predictions
        for name, values in (
            fit.predictions._asdict() | {"times": (fit.started, fit.ended)}
        ).items()
    }
    np.savez(path, allow_pickle=False, **arrays)


def load_fits(plan: Plan, tested: Forecaster, path: Path) -> Results:
    results: Results = {}
    with np.load(path) as stored:
        for index, (member, fitted) in enumerate(tested.members.items()):
            for number, fit in enumerate(plan.fits(member) if f"{index}-0-times" in stored else ()):
                own, regions = f"{index}-{number}-", tuple(fit.panel.series)
                result = FitResult(fit.fold.name, regions, *stored[own + "times"].tolist())
                result.predictions = Predictions(*(stored[own + n] for n in Predictions._fields))
                if not fit.is_cv:
                    result.fitted = fitted if member.pooled else fitted.for_region(*regions)
                results.setdefault(member, []).append(result)
    return results
