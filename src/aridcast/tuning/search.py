"""Optuna's search. It keeps no storage of its own: finished trials are all that it resumes from."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution
from optuna.trial import TrialState

from aridcast.errors import NoModelError
from aridcast.models.recipe import TUNED
from aridcast.settings import OPTIMIZERS, Comparison, Ensembles, Study
from aridcast.training.dispatch import Dispatcher
from aridcast.training.fit import FitResult, fits_of
from aridcast.training.plan import Plan
from aridcast.training.scoring import mean_scores, prediction_table, score_table

# Fixed, so that the trials do not depend on the number of workers.
TRIALS_A_ROUND = 4
WINDOWS = (3, 6, 12, 18, 24, 36, 48)
SIZES = (0.25, 0.5, 1.0)


@dataclass
class Trial:
    """``early_rmse`` is from the first half of the folds. NaN stands for not reached."""

    number: int
    settings: dict[str, Any]
    state: str = TrialState.RUNNING.name
    early_rmse: float = math.nan
    cv_rmse: float = math.nan
    fits: list[FitResult] = field(default_factory=list)


def search_id(plan: Plan) -> str:
    """Equal for searches whose trials can be compared."""
    study = plan.study.model_dump_json(
        include={"quality", "network", "cv", "training", "plateau", "seed"},
        exclude={"cv": {"permutations"}},
    )
    text = f"{plan.evaluation_id}{sorted(plan.study.architectures)}{study}"
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Search:
    def __init__(
        self, plan: Plan, earlier: Sequence[Trial], space: dict[str, BaseDistribution] | None = None
    ) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.trials, self._plan, self._space = list(earlier), plan, space or _space(plan.study)
        # With the first seed again, a resumed search would repeat its start-up trials.
        seed = int(np.random.SeedSequence([plan.study.seed, len(earlier)]).generate_state(1)[0])
        startup = TRIALS_A_ROUND if space else 10
        self._study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=startup),
            pruner=optuna.pruners.MedianPruner(n_startup_trials=TRIALS_A_ROUND),
        )
        self._study.add_trials(
            optuna.trial.create_trial(
                state=TrialState[trial.state],
                value=trial.cv_rmse if math.isfinite(trial.cv_rmse) else None,
                params=trial.settings,
                distributions=self._space,
                intermediate_values={0: trial.early_rmse},
            )
            for trial in earlier
        )

    def try_next(self, settings: dict[str, Any]) -> None:
        self._study.enqueue_trial(settings)

    def run_round(self, pool: Dispatcher, most: int) -> list[Trial]:
        """A trial that is worse than the median on the early folds skips the others."""
        asked = [self._study.ask(self._space) for _ in range(min(most, TRIALS_A_ROUND))]
        first = max((trial.number for trial in self.trials), default=0) + 1
        trials = [Trial(number, own.params) for number, own in enumerate(asked, start=first)]
        folds = sum("cv" in fold.scored for fold in self._plan.folds)
        half = math.ceil(folds / 2)

        self._fit(pool, trials, slice(half))
        for trial, own in zip(trials, asked, strict=True):
            trial.early_rmse = self._rmse(trial)
            own.report(trial.early_rmse, step=0)
        kept = [
            trial
            for trial, own in zip(trials, asked, strict=True)
            if math.isfinite(trial.early_rmse) and (half == folds or not own.should_prune())
        ]
        if half < folds:
            self._fit(pool, kept, slice(half, folds))
        for trial in kept:
            trial.cv_rmse = self._rmse(trial)

        for trial, own in zip(trials, asked, strict=True):
            if math.isfinite(trial.cv_rmse):
                told = self._study.tell(own, trial.cv_rmse)
            else:
                failed = any(fit.failure for fit in trial.fits)
                told = self._study.tell(own, state=TrialState.FAIL if failed else TrialState.PRUNED)
            trial.state = told.state.name
        self.trials += trials
        return trials

    @property
    def best(self) -> Trial:
        complete = [trial for trial in self.trials if math.isfinite(trial.cv_rmse)]
        if not complete:
            raise NoModelError("Every trial diverged. Run more with a larger --trials.")
        return min(complete, key=lambda trial: trial.cv_rmse)

    def importance(self) -> dict[str, float]:
        """Each setting's share in what sets the best trials apart. It takes a round of them."""
        if len(self._study.get_trials(states=[TrialState.COMPLETE])) < TRIALS_A_ROUND:
            return {}
        return optuna.importance.get_param_importances(self._study)

    def plan_for(self, settings: Mapping[str, Any]) -> Plan:
        """The study with one network, which has these settings."""
        study, network = self._plan.study, dict(settings)
        changes = {
            "architectures": (network.pop("architecture"),),
            "network": study.network.model_copy(update=network),
            "ensembles": Ensembles(),
            "comparison": Comparison(),
        }
        return replace(self._plan, study=study.model_copy(update=changes), prefix=TUNED)

    def _fit(self, pool: Dispatcher, trials: Sequence[Trial], folds: slice) -> None:
        plan = self._plan
        cv = plan.study.cv.model_copy(update={"permutations": 0})
        study = plan.study.model_copy(update={"cv": cv})
        groups = [
            fits_of(member, plan.folds[folds], plan.panel, study)
            for trial in trials
            for member in self.plan_for(trial.settings).networks.values()
        ]
        for position, fits in pool.start(groups):
            trials[position].fits += fits

    def _rmse(self, trial: Trial) -> float:
        made = [fit.predictions.leads for fit in trial.fits if fit.predictions]
        if len(made) < len(trial.fits):
            return math.nan
        # Rows go by fold, so those of the folds fitted so far come first.
        leads, so_far = np.full_like(self._plan.targets.observed, np.nan), np.concatenate(made)
        leads[: len(so_far)] = so_far
        return mean_scores(score_table(prediction_table(self._plan.targets, leads)))["cv_rmse"]


def _space(study: Study) -> dict[str, BaseDistribution]:
    return {
        "architecture": CategoricalDistribution(sorted(study.architectures)),
        "window": CategoricalDistribution([w for w in WINDOWS if w <= study.cv.lead_in]),
        "size": CategoricalDistribution(SIZES),
        # Never zero, since the projection draws on dropout.
        "dropout": FloatDistribution(0.05, 0.5),
        "optimizer": CategoricalDistribution(OPTIMIZERS),
        "learning_rate": FloatDistribution(1e-4, 1e-1, log=True),
    }
