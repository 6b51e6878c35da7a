"""A study on one record: its folds, and the models to fit on them."""

import difflib
import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.features.folds import Fold, make_folds
from aridcast.models.architectures import ARCHITECTURES
from aridcast.models.linear import LINEAR_MODELS
from aridcast.models.recipe import CLIMATOLOGY, Member
from aridcast.settings import Study
from aridcast.training.fit import Fit, fits_of
from aridcast.training.targets import Targets


@dataclass(frozen=True, eq=False)
class Plan:
    """``prefix`` goes before the names of its networks."""

    study: Study
    panel: Panel
    folds: list[Fold]
    prefix: str = ""

    @classmethod
    def of(cls, study: Study, panel: Panel) -> Self:
        for name in study.architectures:
            if name not in ARCHITECTURES:
                close = difflib.get_close_matches(name.lower(), ARCHITECTURES, n=1)
                hint = f"Did you mean '{close[0]}'? " if close else ""
                raise InputError(
                    f"Unknown architecture '{name}'. {hint}There are: {', '.join(ARCHITECTURES)}."
                )
        if study.drought:
            # A ready series has the scale that its header names.
            drought = study.drought.model_copy(update={"scale": int(panel.target.split("_")[1])})
            study = study.model_copy(update={"drought": drought})
        return cls(study, panel, make_folds(panel, study.split, study.cv))

    @property
    def evaluation_id(self) -> str:
        """Equal for runs whose scores can be compared: same data, target, folds and months."""
        folds = json.dumps([asdict(f) for f in self.folds], default=lambda r: (r.start, r.stop))
        return hashlib.sha256((self.panel.digest() + folds).encode()).hexdigest()[:16]

    @cached_property
    def targets(self) -> Targets:
        return Targets.of(
            self.panel, self.folds, self.folds[-1].scored["test"].start, self.study.leads
        )

    @property
    def linear_models(self) -> dict[str, Member]:
        """The baselines, and the networks' base by itself."""
        names = map(self._possible, [CLIMATOLOGY, *self.study.baselines, self.study.network.base])
        return {
            name: Member(name, 0, pooled=True, transform=LINEAR_MODELS[name].transform, base=name)
            for name in names
            if name
        }

    @property
    def networks(self) -> dict[str, Member]:
        settings = self.study.network.model_dump()
        if base := self._possible(self.study.network.base):
            settings |= {"base": base, "transform": LINEAR_MODELS[base].transform}
        return {
            self.prefix + name: Member(name, **settings, seed=self.study.seed)
            for name in self.study.architectures
        }

    def _possible(self, linear: str | None) -> str | None:
        """Arithmetic needs the weather. With SPEI alone, the autoregression takes its place."""
        return "autoregression" if linear == "arithmetic" and not self.panel.index_fit else linear

    def fits(self, member: Member) -> list[Fit]:
        return fits_of(member, self.folds, self.panel, self.study)
