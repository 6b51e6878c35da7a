"""A vegetation projection's chains, spread in chunks over worker processes."""

import ctypes
import importlib.util
import itertools
import math
import os
from collections.abc import Hashable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aridcast.cluster import workforce
from aridcast.errors import InputError
from aridcast.executor import CPU_TENSORFLOW, in_order, load_module
from aridcast.models.forecaster import Forecaster
from aridcast.progress import step_done
from aridcast.projection.chunk import Chunk, Forcing, device_in_use, run_chunk
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.refits import Refits, fit_refits
from aridcast.projection.scenarios.change import Change
from aridcast.settings import BASELINE, Study

# Forcings × chains × months. A worker needs about 100 bytes for each.
CHUNK_CELLS = {"cpu": 2_000_000, "gpu": 10_000_000}


@dataclass(frozen=True, eq=False)
class RegionChains:
    """One region's forcings. Its paths are added when they have been run."""

    plan: ProjectionPlan
    region: str
    refits: Refits | None

    @cached_property
    def changes(self) -> dict[str, Change]:
        return self.plan.changes(self.region)

    def forcing(self, change: Change, *, varied: bool = True, errors: bool = True) -> Forcing:
        study = self.plan.study
        if "temperature" not in self.plan.weather.variables:
            change = change.rain_only
        with_errors = errors and study.intervals == "ninety_percent"
        return Forcing(change, varied and study.projection.varies, with_errors)

    @cached_property
    def forcings(self) -> dict[Hashable, Forcing]:
        """Each distinct one. Two in usual weather tell where the baseline's spread comes from."""
        changes, none = list(self.changes.values()), self.changes[BASELINE]
        changes += [change.rain_only for change in changes if self.refits]
        calm = [self.forcing(none, varied=False, errors=errors) for errors in (True, False)]
        return {forcing.key: forcing for forcing in [*map(self.forcing, changes), *calm]}

    def shares(self, device: str) -> list[range]:
        chains = self.plan.chains
        cells = len(self.forcings) * len(chains) * len(self.plan.months(self.region))
        # A few regions alone would leave a core idle.
        least = 2 if len(self.plan.climate) < 4 and device == "cpu" else 1
        size = math.ceil(len(chains) / max(math.ceil(cells / CHUNK_CELLS[device]), least))
        return [chains[first : first + size] for first in chains[::size]]

    def chunks(self, forecaster: Forecaster, device: str) -> Iterator[Chunk]:
        plan, region = self.plan, self.region
        for chains in self.shares(device):
            yield Chunk(
                forecaster.for_region(region),
                self.refits,
                region,
                plan.history.series[region],
                plan.climate[region],
                plan.months(region),
                list(self.forcings.values()),
                chains,
                plan.study.seed,
            )


@dataclass(frozen=True, eq=False)
class RegionPaths:
    chains: RegionChains
    by_forcing: dict[Hashable, np.ndarray]
    device: str
    times: tuple[float, float]

    def under(self, change: Change, *, varied: bool = True, errors: bool = True) -> np.ndarray:
        """(chain, month)"""
        return self.by_forcing[self.chains.forcing(change, varied=varied, errors=errors).key]


@dataclass(frozen=True)
class Rollouts:
    pool: Executor
    count: int
    device: str

    def run(self, plan: ProjectionPlan, forecaster: Forecaster) -> Iterator[RegionPaths]:
        """Region by region, so that only one region's paths are in memory."""
        refits = {}
        if plan.study.projection.refits:
            refits = self.pool.submit(
                fit_refits, forecaster, plan.history, plan.study.seed
            ).result()
        planned, awaited = itertools.tee(
            RegionChains(plan, region, refits.get(region)) for region in plan.history.series
        )
        chunks = (chunk for own in planned for chunk in own.chunks(forecaster, self.device))
        results = in_order(self.pool, run_chunk, chunks, ahead=2 * self.count)
        done, total = 0, len(plan.chains) * len(plan.climate)
        for own in awaited:
            shape = len(own.forcings), len(plan.chains), len(plan.months(own.region))
            paths, times = np.empty(shape, np.float32), []
            for chains, result in zip(own.shares(self.device), results, strict=False):
                paths[:, chains.start : chains.stop] = result.paths
                times += [result.started, result.ended]
                step_done("Projecting", done := done + len(chains), total)
            by_forcing = dict(zip(own.forcings, paths, strict=True))
            yield RegionPaths(own, by_forcing, self.device, (min(times), max(times)))


def most_chunks(plan: ProjectionPlan) -> int:
    return sum(len(RegionChains(plan, region, None).shares("cpu")) for region in plan.climate)


@contextmanager
def rollouts(study: Study, most_workers: int) -> Iterator[Rollouts]:
    on_jax = os.environ.get("KERAS_BACKEND") == "jax" or not importlib.util.find_spec("tensorflow")
    environment = {
        "KERAS_BACKEND": "jax" if on_jax else "tensorflow",
        # Workers share a GPU, so none may claim all its memory.
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    }
    if not on_jax and (study.device == "cpu" or not (study.scheduler or _has_cuda_driver())):
        environment = CPU_TENSORFLOW
    elif study.device == "cpu":
        environment |= {"CUDA_VISIBLE_DEVICES": "-1", "JAX_PLATFORMS": "cpu"}
    with workforce(study, most_workers, environment) as (pool, count):
        for _ in range(count):
            pool.submit(load_module, "aridcast.models.rollout")
        device = pool.submit(device_in_use).result()
        if study.device == "gpu" and device != "gpu":
            raise InputError("device is gpu, but the Keras backend finds no GPU.")
        yield Rollouts(pool, count, device)


def _has_cuda_driver() -> bool:
    """Without one, the workers that trained can also project."""
    try:
        return bool(ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"))
    except OSError:
        return False


def check_device(study: Study) -> None:
    if study.device == "gpu":
        with rollouts(study, 1):
            pass
