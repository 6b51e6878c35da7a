"""A fit's transforms and linear weights. Every architecture and seed of a fold has the same."""

import functools
from dataclasses import dataclass, field

import numpy as np

from aridcast.data.panel import Panel
from aridcast.features.transform import Transform
from aridcast.indices.index_fit import IndexFit
from aridcast.models.fitted import RegionFit, SpeiScale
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
    panel, variables, columns, scales = seen.panel, seen.panel.variables, None, {}
    if panel.index_fit:
        # A model reads SPEI or the balance, never both: it could not run forward on the other.
        columns = np.delete(np.arange(len(variables)), 0 if kind == BALANCE else 1)
        variables = tuple(variables[column] for column in columns)
    if kind == BALANCE:
        kind, index = "anomaly", IndexFit.model_validate(panel.index_fit)
        [months] = index.scales
        scales = {
            r: SpeiScale(months, np.array(c.parameters[months])) for r, c in index.regions.items()
        }

    series = {region: own.columns(columns) for region, own in panel.series.items()}
    trainings = [
        Training(s, Transform.fit(s, fit_end, kind, variables, interpolate_drivers=interpolate))
        for s in series.values()
    ]
    no_weights = [np.zeros((12, 0, len(variables)))] * len(trainings)
    linear = LINEAR_MODELS[base].fit(trainings) if base else no_weights
    return {
        region: RegionFit(training.transform, weights, columns=columns, spei=scales.get(region))
        for region, training, weights in zip(series, trainings, linear, strict=True)
    }
