"""What a scenario does to one region's weather."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aridcast.data.units import TEMPERATURES
from aridcast.features.draws import Stream, chain_generators


@dataclass(frozen=True, eq=False)
class Change:
    """From the record's own climate. Both are (climate model, projected month)."""

    warming: np.ndarray
    rain_ratio: np.ndarray

    @property
    def key(self) -> bytes:
        """Equal for changes that do the same, so that they are run once and differ by nothing."""
        nil = not self.warming.any() and (self.rain_ratio == 1).all()
        return b"" if nil else (self.warming + 0.0).tobytes() + self.rain_ratio.tobytes()

    @property
    def rain_only(self) -> Self:
        return replace(self, warming=np.zeros_like(self.warming))

    def models_of(self, chains: range, seed: int) -> np.ndarray:
        """Chains take the climate models in rounds, each round in an order of its own."""
        count = len(self.warming)
        if count == 1:
            return np.zeros(len(chains), int)
        rounds = range(chains[0] // count, chains[-1] // count + 1)
        orders = [
            g.permutation(count) for g in chain_generators(seed, Stream.CLIMATE_MODELS, rounds)
        ]
        return np.concatenate(orders)[np.array(chains) - count * rounds.start]

    def apply(
        self, weather: np.ndarray, variables: Sequence[str], chains: range, seed: int
    ) -> np.ndarray:
        """To (chain, month, variable)."""
        models, weather = self.models_of(chains, seed), weather.copy()
        for column, variable in enumerate(variables):
            if variable == "precipitation":
                weather[..., column] *= self.rain_ratio[models]
            elif variable in TEMPERATURES:
                weather[..., column] += self.warming[models]
        return weather
