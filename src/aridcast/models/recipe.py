"""A candidate model before it is fitted."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Self, get_args

from aridcast.digests import digest_of
from aridcast.models.architectures import ARCHITECTURES
from aridcast.settings import Baseline

BASELINES: tuple[str, ...] = get_args(Baseline)
CLIMATOLOGY = "climatology"
TUNED = "tuned_"
# The transform of a member that predicts anomalies of the water balance instead of SPEI.
BALANCE = "balance"


@dataclass(frozen=True)
class Member:
    """An architecture with the ``network`` settings, or a linear model, which is its own base."""

    model: str
    window: int = 24
    dropout: float | None = None
    pooled: bool = False
    optimizer: str = "adam"
    learning_rate: float = 0.001
    batch_size: int = 16
    most_batches: int | None = None
    size: float = 1.0
    transform: str = "zscore"
    base: str | None = None
    seed: int = 0

    @property
    def is_network(self) -> bool:
        return self.model != self.base


@dataclass(frozen=True)
class Recipe:
    """Its forecast is the mean of its members' forecasts, weighted by their shares."""

    name: str
    shares: Mapping[Member, float]

    @classmethod
    def of(cls, name: str, *members: Member) -> Self:
        return cls(name, dict.fromkeys(members, 1 / len(members)))

    @property
    def identity(self) -> str:
        return digest_of(self.name, [(astuple(m), share) for m, share in self.shares.items()])

    @property
    def window(self) -> int:
        return max(member.window for member in self.shares)


def is_architecture(name: str) -> bool:
    """Whether the candidate of that name is a network or its seed ensemble, and so can project."""
    return name.removeprefix(TUNED).partition("+")[0] in ARCHITECTURES
