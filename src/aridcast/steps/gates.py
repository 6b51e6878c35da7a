"""What a version must pass before it becomes the champion."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from aridcast.data.columns import SINGLE_REGION
from aridcast.errors import NoModelError, some_of
from aridcast.executor import CPU_TENSORFLOW, load_module, new_workers, result_of
from aridcast.models.saved_model import SavedModel
from aridcast.selection.ranking import policy_fault
from aridcast.settings import Policy, Study
from aridcast.tracking.pyfunc import loading_fault
from aridcast.tracking.registry import Version
from aridcast.tracking.runs import EVALUATION, Recorder
from aridcast.tracking.training_runs import log_candidate
from aridcast.training.contest import fitted
from aridcast.training.dispatch import dispatcher
from aridcast.training.rematch import is_same_recipe, rematch_plan

log = logging.getLogger(__name__)

# Smaller differences between two scores are rounding.
TIE = 1e-6


class Verdict(NamedTuple):
    passed: bool
    why: str


@dataclass(frozen=True)
class LoadGate:
    pool: Executor

    def prepare(self, *, networks: bool) -> None:
        """Lets its process load the libraries while the caller works."""
        for module in ["aridcast.tracking.pyfunc", *["aridcast.models.runner"] * networks]:
            self.pool.submit(load_module, module)

    def check(self, version: Version) -> None:
        with version.downloaded() as folder:
            fault = result_of(self.pool.submit(loading_fault, folder))
        if fault:
            raise NoModelError(f"Version {version.number} cannot be the champion: {fault}.")


@contextmanager
def load_gate() -> Iterator[LoadGate]:
    with new_workers(1, CPU_TENSORFLOW | {"MLFLOW_LOGGING_LEVEL": "ERROR"}) as pool:
        yield LoadGate(pool)


def policy_gate(
    version: Version, champion: Version | None, policy: Policy, compute: Study
) -> Verdict:
    """It must clear the policy's bars, and do as well as the champion on the same folds."""
    if fault := policy_fault(version.tags.get("model", ""), version.scores, policy):
        return Verdict(False, f"it does not pass the policy: {fault}")
    if champion is None:
        return Verdict(True, "it passes the policy, and there was no champion")
    pair, metric = (version, champion), policy.rank_by
    try:
        models = {champion.number: champion.load()}
    except NoModelError:
        return Verdict(True, f"version {champion.number} cannot be read")
    models[version.number] = version.load()
    if (
        models[version.number].outlook.backtest.by_lead
        and not models[champion.number].outlook.backtest.by_lead
    ):
        return Verdict(True, f"version {champion.number} has no backtest, and so cannot forecast")

    scores = {each.number: each.scores.get(metric, -math.inf) for each in pair}
    if version.tags.get(EVALUATION) != champion.tags.get(EVALUATION):
        host, guest = sorted(pair, key=lambda each: -models[each.number].history.span.stop)
        if is_same_recipe(*models.values()):
            newer = host is version
            return Verdict(
                newer, f"it is the champion's recipe, on {'other' if newer else 'older'} data"
            )
        unknown = _unknown_regions(models[champion.number], models[version.number])
        if unknown and host is version:
            return Verdict(True, f"version {champion.number} cannot forecast {some_of(unknown)}")
        scores[guest.number] = _rematch(
            guest, models[guest.number], models[host.number], metric, compute
        )
    ours, theirs = scores[version.number], scores[champion.number]
    passed = not ours < theirs - TIE
    against = f"{theirs:.4f}" if math.isfinite(theirs) else "no score"
    return Verdict(
        passed,
        f"on the same folds its {metric} is {ours:.4f}, against {against} for version "
        f"{champion.number}",
    )


def _unknown_regions(champion: SavedModel, challenger: SavedModel) -> list[str]:
    known = champion.history.series
    # A model of one region also takes a series without a name.
    unnamed = [SINGLE_REGION] * (len(known) == 1)
    return [region for region in challenger.history.series if region not in (*known, *unnamed)]


def _rematch(
    guest: Version, model: SavedModel, host: SavedModel, metric: str, compute: Study
) -> float:
    """The guest's recipe is fitted anew in each fold, so it has seen no month that scores it."""
    plan, recipe = rematch_plan(model, host), model.outlook.recipe
    if plan is None:
        return -math.inf
    log.info("Fitting version %d's recipe, %s, on the newer folds.", guest.number, recipe.name)
    recorder = Recorder(guest.experiment, plan.study, plan.panel, {})
    most = len(recipe.shares) * len(plan.folds)
    with (
        recorder.step("rematch", f"rematch of version {guest.number}") as run,
        dispatcher(compute, most) as pool,
    ):
        [candidate] = fitted(plan, pool, [recipe], {})
        log_candidate(recorder, run, candidate, nested=True)
    return -math.inf if candidate.failure else candidate.summary[metric]
