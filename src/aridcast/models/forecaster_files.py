"""A Forecaster as a folder of JSON and NumPy files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from aridcast.errors import InputError
from aridcast.features.transform import SINE_AND_COSINE, Transform
from aridcast.models.fitted import Fitted, RegionFit, SpeiScale, Weights
from aridcast.models.forecaster import Backtest, Forecaster
from aridcast.models.recipe import Member, Recipe

FORMAT_VERSION = 3
DESCRIPTION = "forecaster.json"


def check_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{what} has format version {version}, and this aridcast reads up to "
            f"{FORMAT_VERSION}. Upgrade aridcast."
        )


def save_forecaster(forecaster: Forecaster, folder: Path) -> None:
    members = []
    for index, (member, fitted) in enumerate(forecaster.members.items()):
        own = folder / f"member-{index}"
        own.mkdir(parents=True)
        np.save(own / "linear.npy", [fit.linear for fit in fitted.regions.values()])
        for number, weights in enumerate(fitted.networks):
            np.savez(own / f"network-{number}.npz", *weights)
        regions = {
            region: {key: value for key, value in asdict(fit).items() if key != "linear"}
            for region, fit in fitted.regions.items()
        }
        share = forecaster.recipe.shares[member]
        members.append({"member": asdict(member), "share": share, "regions": regions})
    description = {
        "format_version": FORMAT_VERSION,
        "name": forecaster.recipe.name,
        "members": members,
        "error_scales": forecaster.error_scales,
        "backtest": asdict(forecaster.backtest),
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, default=np.ndarray.tolist), "utf-8")


def load_forecaster(folder: Path) -> Forecaster:
    description = json.loads((folder / DESCRIPTION).read_bytes())
    if "format_version" not in description:
        return _from_version_1(description, folder)
    check_format(description["format_version"], "The model")

    shares, members = {}, {}
    for index, stored in enumerate(description["members"]):
        own, member = folder / f"member-{index}", Member(**stored["member"])
        linear = np.load(own / "linear.npy")
        regions = {
            region: _region_fit(fit, weights)
            for (region, fit), weights in zip(stored["regions"].items(), linear, strict=True)
        }
        shares[member], members[member] = stored["share"], Fitted(regions, _networks(own, regions))
    backtest = description["backtest"]
    backtest |= {key: _arrays(backtest[key]) for key in ("spread", "region_skill")}
    backtest["error_correlation"] = np.array(backtest["error_correlation"])
    recipe = Recipe(description["name"], shares)
    return Forecaster(recipe, members, _arrays(description["error_scales"]), Backtest(**backtest))


def _region_fit(stored: dict[str, Any], linear: np.ndarray) -> RegionFit:
    transform = Transform(**_arrays(stored["transform"]))
    spei = stored["spei"] and SpeiScale(**_arrays(stored["spei"]))
    columns, expected = (_arrays(stored).get(key) for key in ("columns", "expected"))
    return RegionFit(transform, linear, stored["network"], columns, spei, expected)


def _from_version_1(description: dict[str, Any], folder: Path) -> Forecaster:
    """One network on z-scores, with its errors one month ahead."""
    member = Member(**description["recipe"])
    regions, error_scales = {}, {}
    for region, fit in description["regions"].items():
        stored = _arrays(fit["transform"])
        centre, scale = (np.tile(stored.pop(key), (12, 1)) for key in ("mean", "scale"))
        unrooted = np.zeros(centre.shape[1], bool)
        transform = Transform(
            **stored, centre=centre, scale=scale, rooted=unrooted, season=SINE_AND_COSINE
        )
        regions[region] = RegionFit(transform, np.zeros((12, 0, len(unrooted))), fit["network"])
        error_scales[region] = np.array([fit["error_spread"]])
    return Forecaster(
        Recipe.of(member.model, member),
        {member: Fitted(regions, _networks(folder, regions))},
        error_scales,
        Backtest(dict.fromkeys(regions, np.ones(1))),
    )


def _networks(folder: Path, regions: dict[str, RegionFit]) -> list[Weights]:
    networks = []
    for number in range(1 + max(fit.network for fit in regions.values())):
        with np.load(folder / f"network-{number}.npz") as stored:
            networks.append(list(stored.values()))
    return networks


def _arrays(fields: dict[str, Any]) -> dict[str, Any]:
    return {k: np.array(v) if isinstance(v, list) else v for k, v in fields.items()}
