"""Some chains of one region, in all of its forcings. Pure, so any worker can run them."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aridcast.data.panel import Series
from aridcast.data.quality import INDEX_RANGE
from aridcast.features.weather import WeatherYears
from aridcast.models.forecaster import Forecaster
from aridcast.projection.refits import Refits
from aridcast.projection.scenarios.change import Change


class Forcing(NamedTuple):
    """A change, with or without the variability of the weather and the model's errors."""

    change: Change
    varied: bool
    errors: bool

    @property
    def key(self) -> Hashable:
        return self.change.key, self.varied, self.errors


@dataclass(frozen=True, eq=False)
class Chunk:
    forecaster: Forecaster
    refits: Refits | None
    region: str
    history: Series
    climate: WeatherYears
    months: np.ndarray
    forcings: list[Forcing]
    chains: range
    seed: int


class ChunkResult(NamedTuple):
    paths: np.ndarray  # (forcing, chain, month)
    started: float
    ended: float


def device_in_use() -> str:
    # Imported on use so that the parent process, which plans chunks, never loads Keras.
    from aridcast.models.runner import backend

    return str(backend.device_name())


def run_chunk(chunk: Chunk) -> ChunkResult:
    from aridcast.models.rollout import roll_out

    started, climate, chains, seed = time.time(), chunk.climate, chunk.chains, chunk.seed
    drawn = climate.draw(chunk.months, chains, seed)
    usual = np.broadcast_to(climate.usual[chunk.months % 12], drawn.shape)
    weather = np.stack(
        [
            forcing.change.apply(
                drawn if forcing.varied else usual, climate.variables, chains, seed
            )
            for forcing in chunk.forcings
        ]
    )
    errors = np.array([forcing.errors for forcing in chunk.forcings])
    paths = roll_out(
        chunk.forecaster,
        chunk.region,
        chunk.history,
        weather,
        chains=chains,
        seed=seed,
        add_errors=errors,
    ).clip(*INDEX_RANGE)
    for forcing, own, changed in zip(chunk.forcings, paths, weather, strict=True):
        if chunk.refits:
            given = changed if forcing.change.key else drawn
            corrected = chunk.refits.corrected(own, given, drawn, chunk.months[0], chains)
            own[:] = corrected.clip(*INDEX_RANGE)
    return ChunkResult(paths, started, time.time())
