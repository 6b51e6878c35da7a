"""A Forecaster's plain prediction, without dropout."""

from collections.abc import Sequence

import numpy as np

from aridcast.data.panel import Panel
from aridcast.models.chains import Chains, Network, Start
from aridcast.models.fitted import Weights
from aridcast.models.forecaster import Forecaster
from aridcast.models.recipe import Member
from aridcast.settings import LEADS


def predict(forecaster: Forecaster, starts: Sequence[Start]) -> list[np.ndarray]:
    """For each Start, (chain, step). Each member runs forward on its own output."""
    totals = [np.zeros(start.weather.shape[:2]) for start in starts]
    for member, fitted in forecaster.members.items():
        sharing: dict[int, list[int]] = {}
        for position, start in enumerate(starts):
            sharing.setdefault(fitted.regions[start.region].network, []).append(position)
        for number, positions in sharing.items():
            chains = Chains(fitted.regions, [starts[p] for p in positions], member.window)
            network = _network(member, chains.features.shape[-1], fitted.networks[number])
            for position, path in zip(positions, chains.run(network), strict=True):
                totals[position] += forecaster.recipe.shares[member] * path
    return totals


def _network(member: Member, features: int, weights: Weights) -> Network | None:
    if not member.is_network:
        return None
    # Imported on use, since linear models need no Keras.
    from aridcast.models.runner import compiled

    return compiled(member, features, weights)


def reproduces(forecaster: Forecaster, history: Panel) -> bool:
    """Whether it predicts what its fits expected. Those of early format versions expect nothing."""
    starts = Start.after(history, LEADS)
    for start, [path] in zip(starts, predict(forecaster, starts), strict=True):
        parts = [fitted.regions[start.region].expected for fitted in forecaster.members.values()]
        expected = path
        if known := [part for part in parts if part is not None]:
            expected = np.average(
                known, 0, [forecaster.recipe.shares[m] for m in forecaster.members]
            )
        # Far above the rounding of another processor, and far below any error of a forecast.
        if not (
            np.abs(path - expected) <= 1e-3 * np.nanstd(start.series.values[:, 0]) + 1e-6
        ).all():
            return False
    return True
