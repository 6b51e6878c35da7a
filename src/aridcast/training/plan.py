"""The fits of a study, and their spread over worker processes."""

import difflib
import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Self

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.executor import worker_count, workers
from aridcast.features.folds import Fold, make_folds
from aridcast.models.architectures import ARCHITECTURES
from aridcast.models.baselines import BASELINES
from aridcast.models.recipe import Recipe
from aridcast.settings import Study
from aridcast.training.candidate import Candidate
from aridcast.training.fit import Fit, FitResult, run_fits

# Fits stay on the CPU, where they repeat exactly.
TRAINING_ENVIRONMENT = {"KERAS_BACKEND": "tensorflow", "CUDA_VISIBLE_DEVICES": "-1"}


@dataclass(frozen=True, eq=False)
class Plan:
    study: Study
    panel: Panel
    folds: list[Fold]

    @classmethod
    def of(cls, study: Study, panel: Panel) -> Self:
        for name in study.architectures:
            if name not in ARCHITECTURES:
                close = difflib.get_close_matches(name.lower(), ARCHITECTURES, n=1)
                hint = f"Did you mean '{close[0]}'? " if close else ""
                raise InputError(
                    f"Unknown architecture '{name}'. {hint}There are: {', '.join(ARCHITECTURES)}."
                )
        return cls(study, panel, make_folds(panel, study.split, study.cv))

    @property
    def evaluation_id(self) -> str:
        """Equal for runs whose scores can be compared: same data, target, folds and months."""
        folds = json.dumps([asdict(f) for f in self.folds], default=lambda r: (r.start, r.stop))
        return hashlib.sha256((self.panel.digest() + folds).encode()).hexdigest()[:16]

    @property
    def models(self) -> list[str]:
        return [*BASELINES, *self.study.architectures]

    def fits(self, model: str) -> list[Fit]:
        if model in BASELINES:
            recipe = Recipe(model, pooled=True)
        else:
            recipe = Recipe(model, **self.study.network.model_dump())
        return [
            Fit(recipe, fold, {region: self.panel.series[region] for region in group}, self.study)
            for fold in self.folds
            for group in ([fold.regions] if recipe.pooled else [(r,) for r in fold.regions])
        ]

    @contextmanager
    def candidates(self) -> Iterator[Iterator[Candidate]]:
        """Start every fit; the iterator gives each model once all its fits are in."""
        fits = {model: self.fits(model) for model in self.models}
        networks = [fits[model] for model in self.study.architectures]
        count = min(worker_count(self.study.jobs), sum(map(len, networks)))
        with workers(count, TRAINING_ENVIRONMENT) as pool:
            tasks = {pool.submit(run_fits, share): share for share in _share_out(networks, count)}
            finished = itertools.chain(
                ((fits[model], run_fits(fits[model])) for model in BASELINES),
                ((tasks[task], task.result()) for task in as_completed(tasks)),
            )
            yield _gather(fits, finished)


def _gather(
    planned: dict[str, list[Fit]], finished: Iterable[tuple[list[Fit], list[FitResult]]]
) -> Iterator[Candidate]:
    done: dict[Fit, FitResult] = {}
    for share, results in finished:
        done.update(zip(share, results, strict=True))
        recipe = share[0].recipe
        if all(fit in done for fit in planned[recipe.model]):
            yield Candidate(recipe, [done.pop(fit) for fit in planned[recipe.model]])


def _share_out(networks: list[list[Fit]], count: int) -> list[list[Fit]]:
    """Tasks for the workers. An architecture stays with one worker, which traces it once.

    The last ones go fit by fit, longest first: a second trace costs less than an idle core.
    """
    whole = max(len(networks) - count, 0)
    return networks[:whole] + [[fit] for fits in networks[whole:] for fit in reversed(fits)]
