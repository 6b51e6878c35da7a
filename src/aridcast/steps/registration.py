"""A selection's winners become a version, which then challenges the champion."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from aridcast.data.panel import Panel
from aridcast.digests import digest_of
from aridcast.errors import NoModelError
from aridcast.models.forecaster import Forecaster
from aridcast.models.saved_model import SavedModel
from aridcast.reporting.model_card import model_card
from aridcast.selection.moves import withdrawn
from aridcast.settings import Policy, Study
from aridcast.steps.gates import LoadGate, policy_gate
from aridcast.tracking import registry
from aridcast.tracking.history import move_champion, moves_of
from aridcast.tracking.provenance import code_digest, provenance_tags
from aridcast.tracking.registry import SAME_MODEL, SAME_VERSION, Registered, Version
from aridcast.tracking.runs import EVALUATION, OpenRun, Recorder
from aridcast.tracking.training_runs import log_refit
from aridcast.training.refit import refit

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Winner:
    run_id: str
    tested: Forecaster
    study: Study


@dataclass(frozen=True, eq=False)
class Selection:
    """``winners`` has the outlook model, then any projection model. They may be one object."""

    winners: Sequence[Winner]
    panel: Panel
    evaluation: str
    leaderboard: pd.DataFrame
    findings: Sequence[str]

    @cached_property
    def _keys(self) -> dict[str, str]:
        fits = [(w.tested.recipe.identity, w.study.fitting, w.study.refit) for w in self.winners]
        settings = self.winners[0].study.model_dump(mode="json", exclude={"jobs", "policy"})
        model = digest_of(self.evaluation, fits)
        return {SAME_MODEL: model, SAME_VERSION: digest_of(model, settings, code_digest())}

    def version(self, recorder: Recorder, run: OpenRun, gate: LoadGate, compute: Study) -> Version:
        """The one that holds these winners, or a new one."""
        runs = [winner.run_id for winner in self.winners]
        earlier = registry.versions(run.experiment)
        for known in reversed(earlier.values()):
            # Those of early format versions have no keys.
            key = known.tags.get(SAME_VERSION)
            if key == self._keys[SAME_VERSION] if key else known.candidate_runs == runs:
                # One whose files are lost is made again.
                with suppress(NoModelError):
                    known.load()
                    return known

        distinct = list(dict.fromkeys(self.winners))
        gate.prepare(networks=any(m.is_network for w in distinct for m in w.tested.members))
        if any(winner.study.refit for winner in distinct):
            log.info("Refitting on the whole record.")
        forecasters, fits = refit([(w.tested, w.study) for w in distinct], self.panel, compute)
        for member, fit in fits:
            log_refit(recorder, run, member, fit)
        outlook, projection = forecasters[0], forecasters[-1] if len(runs) > 1 else None
        model = SavedModel(
            outlook, projection, self.panel, distinct[0].study.model_dump(mode="json")
        )
        scores = self.leaderboard[self.leaderboard.selected].filter(regex="^(cv|test)_").iloc[0]
        tags = (
            provenance_tags(self.panel)
            | self._keys
            | {
                "model": outlook.recipe.name,
                "projection_model": projection.recipe.name if projection else "none",
                EVALUATION: self.evaluation,
                registry.CANDIDATE_RUN: runs[0],
                registry.PROJECTION_RUN: runs[1] if projection else "none",
                registry.SCORES: json.dumps(scores.to_dict()),
            }
        )
        card = model_card(model, self.leaderboard, self.findings)
        return registry.add_version(run, model, tags, card, after=max(earlier, default=0))


def challenge(
    version: Version, policy: Policy, gate: LoadGate, compute: Study
) -> tuple[Version | None, str]:
    """The champion afterwards, and what happened, in a sentence."""
    experiment, title = version.experiment, f"Version {version.number}"
    registry.set_policy(experiment, policy)
    # Another process may move the alias meanwhile. Then it is the new champion that counts.
    while True:
        registered, known = Registered.of(experiment), registry.versions(experiment)
        champion = known.get(registered.champion or 0)
        if registered.champion == version.number:
            return version, f"{title} is the champion already."
        key = version.tags.get(SAME_MODEL)
        for number in known.keys() & withdrawn(moves_of(registered)):
            if number == version.number or (key and known[number].tags.get(SAME_MODEL) == key):
                return champion, (
                    f"{title} is not promoted: someone replaced this model, as version {number}. "
                    "`aridcast registry promote` brings it back."
                )
        passed, why = policy_gate(version, champion, policy, compute)
        if not passed:
            registry.set_challenger(version)
            return champion, f"{title} is @challenger, and the champion stays: {why}."
        gate.check(version)
        if move_champion(
            experiment, "promote", registered.champion, version.number, f"selected: {why}"
        ):
            return version, f"{title} is the champion: {why}."
