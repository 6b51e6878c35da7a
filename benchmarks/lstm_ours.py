"""aridcast on a two-layer LSTM of 64 units and random data: 48 fits, or one ensemble."""

import json
import sys
import time
import types
from dataclasses import replace
from pathlib import Path

import numpy as np

from aridcast.executor import CPU_TENSORFLOW, workers
from aridcast.models.recipe import Member
from aridcast.settings import Stopping

MEMBER, TRAINING, VALIDATION, FEATURES = Member("two_lstms"), 48, 12, 5


def add_architecture():
    """The product's own `lstm` has a narrower second layer."""
    from keras import layers

    def encode(window, drop, _):
        return layers.LSTM(64)(drop(layers.LSTM(64, return_sequences=True)(window)))

    sys.modules["aridcast.models.architectures.two_lstms"] = types.SimpleNamespace(
        DROPOUT=0.3, encode=encode
    )


def fit(epochs):
    from aridcast.features.windows import Examples
    from aridcast.training.trainer import trainer_for

    add_architecture()
    windows = np.random.default_rng(0).standard_normal(
        (TRAINING + VALIDATION, MEMBER.window, FEATURES), np.float32
    )
    parts = (Examples(own, own[:, -1, 0]) for own in np.split(windows, [TRAINING]))
    return (
        trainer_for(MEMBER, FEATURES)
        .fit(*parts, Stopping(epochs=epochs, patience=None), None)
        .weights
    )


def ensemble_seconds(pool):
    from rollout_speed import paper_sized, paper_study

    from aridcast.projection.plan import ProjectionPlan
    from aridcast.projection.rollouts import Rollouts

    study = paper_study({"scenarios": []})
    # One for each worker, which then knows the architecture.
    weights, _ = pool.map(fit, (300, 300))
    forecaster, panel = paper_sized(MEMBER, weights)
    plan, times = ProjectionPlan.of(study, replace(panel, series={"a": panel.series["a"]})), []
    for _ in range(6):
        started = time.perf_counter()
        list(Rollouts(pool, 2, "cpu").run(plan, forecaster))
        times.append(time.perf_counter() - started)
    return min(times)


if __name__ == "__main__":
    with workers(2, CPU_TENSORFLOW) as pool:
        if sys.argv[1] == "fits":
            list(pool.map(fit, [60] * 48))
        else:
            Path("ensemble.json").write_text(json.dumps(ensemble_seconds(pool)))
