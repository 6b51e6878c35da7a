"""A fit's transforms and linear weights. Every architecture and seed of a fold has the same."""

import functools
from dataclasses import dataclass, field

import numpy as np

from aridcast.data.panel import Panel
from aridcast.features.transform import Transform
from aridcast.indices.index_fit import IndexFit
from aridcast.models.fitted import RegionFit, SpeiScale, balance_first
from aridcast.models.linear import LINEAR_MODELS
from aridcast.models.linear.terms import Training
from aridcast.models.recipe import BALANCE, Member


def fit_base(member: Member, seen: Panel, fit_end: int, interpolate: bool) -> dict[str, RegionFit]:
    return _fit(
        _ByContent(seen.digest(), seen), fit_end, member.transform, member.base, interpolate
    )


@dataclass(frozen=True)
class _ByContent:
    digest: str
    panel: Panel = field(compare=False)


@functools.lru_cache(maxsize=32)
def _fit(
    seen: _ByContent, fit_end: int, kind: str, base: str | None, interpolate: bool
) -> dict[str, RegionFit]:
    variables, series, scales = seen.panel.variables, seen.panel.series, {}
    if kind == BALANCE:
        index = IndexFit.model_validate(seen.panel.index_fit)
        [months] = index.scales
        scales = {
            r: SpeiScale(months, np.array(index.regions[r].parameters[months])) for r in series
        }
        kind, variables = "anomaly", variables[1:]
        series = {region: balance_first(own) for region, own in series.items()}

    trainings = [
        Training(s, Transform.fit(s, fit_end, kind, variables, interpolate_drivers=interpolate))
        for s in series.values()
    ]
    no_weights = [np.zeros((12, 0, len(variables)))] * len(trainings)
    linear = LINEAR_MODELS[base].fit(trainings) if base else no_weights
    return {
        region: RegionFit(training.transform, weights, spei=scales.get(region))
        for region, training, weights in zip(series, trainings, linear, strict=True)
    }
