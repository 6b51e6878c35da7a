"""Random streams keyed by seed, purpose and chain, so that batching cannot change a draw."""

import zlib
from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    WEATHER = 0
    DROPOUT = 1
    ERRORS = 2
    PERMUTATIONS = 3
    REFITS = 4
    CLIMATE_MODELS = 5


def chain_generators(
    seed: int, stream: Stream, chains: range, region: str = ""
) -> list[np.random.Generator]:
    region_key = zlib.crc32(region.encode())
    return [np.random.default_rng([seed, stream, region_key, chain]) for chain in chains]
