"""A fitted Recipe for all regions, and its files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from aridcast.features.transform import Transform
from aridcast.models.recipe import Recipe

Weights = list[np.ndarray]


@dataclass(frozen=True, eq=False)
class RegionFit:
    """``network`` indexes the Forecaster's networks: pooled regions share one."""

    transform: Transform
    network: int
    error_spread: np.ndarray  # out-of-fold, for each calendar month, in the target's units


@dataclass(frozen=True, eq=False)
class Forecaster:
    """``networks`` holds each network's weights as Keras's ``get_weights`` returns them."""

    recipe: Recipe
    regions: dict[str, RegionFit]
    networks: list[Weights]

    def weights(self, region: str) -> Weights:
        return self.networks[self.regions[region].network]

    def for_region(self, region: str) -> "Forecaster":
        """The part that one region's worker needs."""
        fit = self.regions[region]
        alone = RegionFit(fit.transform, 0, fit.error_spread)
        return Forecaster(self.recipe, {region: alone}, [self.weights(region)])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        description = {
            "recipe": asdict(self.recipe),
            "networks": len(self.networks),
            "regions": {region: asdict(fit) for region, fit in self.regions.items()},
        }
        text = json.dumps(description, indent=1, default=np.ndarray.tolist)
        (folder / "forecaster.json").write_text(text, "utf-8")
        for number, weights in enumerate(self.networks):
            np.savez(folder / f"network-{number}.npz", *weights)

    @classmethod
    def load(cls, folder: Path) -> Self:
        description = json.loads((folder / "forecaster.json").read_bytes())
        regions = {
            region: RegionFit(
                **_arrays(fit | {"transform": Transform(**_arrays(fit["transform"]))})
            )
            for region, fit in description["regions"].items()
        }
        networks = []
        for number in range(description["networks"]):
            with np.load(folder / f"network-{number}.npz") as stored:
                networks.append(list(stored.values()))
        return cls(Recipe(**description["recipe"]), regions, networks)


def _arrays(fields: dict[str, Any]) -> dict[str, Any]:
    return {k: np.array(v) if isinstance(v, list) else v for k, v in fields.items()}
