"""Candidates that an earlier training finished with the same data, settings and code."""

import functools
import zipfile
from dataclasses import dataclass, field

from mlflow.exceptions import MlflowException

from aridcast.digests import digest_of
from aridcast.errors import InputError
from aridcast.models.recipe import Recipe
from aridcast.tracking.artefacts import load_artefact, stored_forecaster
from aridcast.tracking.connection import is_unreachable
from aridcast.tracking.provenance import code_digest
from aridcast.tracking.queries import incomplete_candidates
from aridcast.tracking.runs import KIND, OpenRun
from aridcast.tracking.search import search_runs
from aridcast.tracking.training_runs import FITS_FILE, RECIPE, REUSED_BY, TRAIN_RUN
from aridcast.training.contest import Results
from aridcast.training.fit_files import load_fits
from aridcast.training.plan import Plan

FIT_KEY = "aridcast.fit_key"


def fit_key(plan: Plan) -> str:
    """Under one key, a recipe always gives the same candidate."""
    study = plan.study
    return digest_of(plan.evaluation_id, study.fitting, study.intervals, study.seed, code_digest())


@dataclass
class Earlier:
    train: OpenRun
    results: Results = field(default_factory=dict)
    _runs: dict[str, str] = field(default_factory=dict)  # by recipe

    @classmethod
    def of(cls, train: OpenRun, plan: Plan) -> "Earlier":
        """A training that is still at work keeps its candidates to itself."""
        experiment, earlier = train.experiment, cls(train)
        runs = search_runs(experiment, {FIT_KEY: fit_key(plan)})
        unusable = {r.info.run_id for r in runs if r.info.status == "RUNNING"}
        unusable |= incomplete_candidates(runs).keys()
        for run in (run for run in runs if run.data.tags[KIND] == "candidate"):
            run_id, tags = run.info.run_id, run.data.tags
            if tags[RECIPE] in earlier._runs or unusable & {run_id, tags[TRAIN_RUN]}:
                continue
            try:
                read = functools.partial(load_fits, plan, stored_forecaster(experiment, run_id))
                earlier.results |= load_artefact(experiment, run_id, FITS_FILE, read)
                earlier._runs[tags[RECIPE]] = run_id
            except (InputError, MlflowException, ValueError, zipfile.BadZipFile) as error:
                # One whose files are lost or damaged is fitted again.
                if is_unreachable(error):
                    raise
        return earlier

    def take_over(self, recipe: Recipe) -> bool:
        """Whether it has a run, which then counts for this training too."""
        if run_id := self._runs.get(recipe.identity):
            client = self.train.experiment.client
            client.set_tag(run_id, REUSED_BY + self.train.id, "true", synchronous=True)
        return bool(run_id)
