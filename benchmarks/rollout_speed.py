"""Times the EVI paper's rollout: 12 ensembles of 100 chains and 312 months, on BiLSTM_GRU.

The weights are random and the record is simulated, which changes no operation. It needs neither
MLflow nor, with JAX installed, TensorFlow.
"""

import argparse
import time
from dataclasses import replace

import numpy as np

from aridcast.data.simulator import simulated_sample
from aridcast.features.transform import Transform
from aridcast.models.fitted import Fitted, RegionFit
from aridcast.models.forecaster import Backtest, Forecaster
from aridcast.models.recipe import Member, Recipe
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.rollouts import rollouts
from aridcast.records import load_panel
from aridcast.study_files import load_study

MEMBER, REGIONS, FEATURES = Member("bilstm_gru"), ("a", "b", "c", "d"), 5
# Seconds on an H100, once compiled, by chains an ensemble.
GPU_MARKS = {100: 1, 10_000: 15}


def fresh_weights():
    from aridcast.models.networks import build_network

    return build_network(MEMBER, FEATURES).get_weights()


def paper_study(settings):
    return load_study("vegetation-paper", {"quality.min_valid_pixels": None} | settings)


def paper_sized(member, weights):
    """The model, and the record that it continues."""
    panel = load_panel(simulated_sample(9), paper_study({}))
    series = next(iter(panel.series.values()))
    fit = RegionFit(Transform.fit(series, series.end, "zscore"), np.zeros((12, 0, 3)))
    fitted = Fitted(dict.fromkeys(REGIONS, fit), [weights])
    scales, spread = (dict.fromkeys(REGIONS, np.ones(shape)) for shape in ((1, 12), 1))
    forecaster = Forecaster(Recipe.of("paper", member), {member: fitted}, scales, Backtest(spread))
    return forecaster, replace(panel, series=dict.fromkeys(REGIONS, series))


def plain_seconds():
    """With `tf.map_fn` over chains, and TensorFlow's own threads."""
    from plain_paper import COLUMNS, STEPS, Region, build_network, project

    rows = simulated_sample(9).query("region == 'Simulated plain'").assign(valid_pixels=100)
    names = dict(
        zip(("evi", "precipitation", "temperature"), ["evi_median", *COLUMNS[1:]], strict=True)
    )
    region = Region(rows.rename(columns=names))
    return sum(project(build_network(MEMBER, FEATURES), region, STEPS) for _ in REGIONS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--plain", action="store_true", help="also time tf.map_fn (ten minutes)")
    options = parser.parse_args()

    study = paper_study({"device": options.device})
    with rollouts(study, len(REGIONS)) as running:
        weights = running.pool.submit(fresh_weights).result()
        forecaster, panel = paper_sized(MEMBER, weights)
        for chains in GPU_MARKS if options.device == "gpu" else [100]:
            sized = study.projection.model_copy(update={"chains": chains})
            plan, times = (
                ProjectionPlan.of(study.model_copy(update={"projection": sized}), panel),
                [],
            )
            for _ in range(2):
                started = time.perf_counter()
                ensembles = sum(len(paths.by_forcing) for paths in running.run(plan, forecaster))
                times.append(time.perf_counter() - started)
            mark = f"; the H100 mark is {GPU_MARKS[chains]} s" * (options.device == "gpu")
            print(
                f"{ensembles} × {chains} chains on {running.device}, {running.count} workers: "
                f"{times[0]:.2f} s with compilation, {times[1]:.2f} s once compiled{mark}"
            )
    if options.plain:
        plain = plain_seconds()
        print(f"tf.map_fn: {plain:.0f} s, {plain / times[0]:.1f}× as long, both with compilation")


if __name__ == "__main__":
    main()
