"""Tested models, fitted again on the whole record."""

from collections.abc import Sequence

from aridcast.data.panel import Panel
from aridcast.errors import AridcastError
from aridcast.features.folds import Fold
from aridcast.models.forecaster import Forecaster
from aridcast.models.recipe import Member
from aridcast.settings import Study
from aridcast.training.candidate import forecaster_from
from aridcast.training.dispatch import dispatcher
from aridcast.training.fit import FitResult, fits_of

REFIT = "refit"


def refit(
    tested: Sequence[tuple[Forecaster, Study]], panel: Panel, compute: Study
) -> tuple[list[Forecaster], list[tuple[Member, FitResult]]]:
    """The Forecasters in order, and the fits made. One stays as it is unless its study refits."""
    whole = Fold(REFIT, panel.span.stop, range(0), {}, tuple(panel.series))
    wanted = list(
        dict.fromkeys((m, study) for f, study in tested if study.refit for m in f.members)
    )
    if not wanted:
        return [forecaster for forecaster, _ in tested], []

    groups = [fits_of(member, [whole], panel, study) for member, study in wanted]
    with dispatcher(compute, most=sum(map(len, groups))) as pool:
        results = {wanted[position]: fits for position, fits in pool.start(groups)}
    made = [(member, fit) for member, study in wanted for fit in results[member, study]]
    for member, fit in made:
        if fit.failure:
            raise AridcastError(f"Refitting {member.model} failed: {fit.failure}.")

    def refitted(old: Forecaster, study: Study) -> Forecaster:
        own = {member: results[member, study] for member in old.members}
        return forecaster_from(old.recipe, own, panel, old.backtest)

    return [refitted(f, study) if study.refit else f for f, study in tested], made
