"""Scores projected effects against the simulator's truth. All data here are simulated.

Each seed is a new record. Its projection model is one of the default study's architectures, taken
in turn, with one seed and no selection.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from aridcast.data.simulator import SITES, draw_weather, respond, simulated_sample
from aridcast.executor import CPU_TENSORFLOW, worker_count, workers
from aridcast.features.folds import Fold
from aridcast.models.recipe import Recipe
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.rollouts import Rollouts
from aridcast.projection.vegetation import vegetation_ensembles
from aridcast.records import load_panel
from aridcast.study_files import load_study
from aridcast.training.candidate import Candidate, forecaster_from
from aridcast.training.fit import fits_of, run_fits
from aridcast.training.plan import Plan

RAIN_PERCENT, WARMING, YEARS_AHEAD, PAIRED_RUNS = -15, 2.8, 26, 200
# Within the range of a warming record, so that only the refits can hold a claim back.
SLIGHT_WARMING = 0.5


def true_effects():
    """In percent of the last ten years' mean, by paired runs."""
    ramp, means = np.linspace(0, 1, 12 * YEARS_AHEAD), 0
    for seed in range(1000, 1000 + PAIRED_RUNS):
        rain, heat = draw_weather(YEARS_AHEAD, seed)
        drier, hotter = rain * (1 + ramp * RAIN_PERCENT / 100), heat + ramp * WARMING
        runs = [
            respond(*weather, seed) for weather in ((rain, heat), (drier, heat), (drier, hotter))
        ]
        means += np.mean(np.array(runs)[..., -120:], axis=-1)
    keys = pd.MultiIndex.from_product([["rain", "warming"], [site.name for site in SITES]])
    return pd.Series((100 * np.diff(means, axis=0) / means[0]).ravel(), keys, name="truth")


def confounded(years, seed):
    """It greens by a fifth and warms by 1.5 °C, and the plants never feel its temperature."""
    record = simulated_sample(years, seed)
    progress = np.tile(np.linspace(0, 1, 12 * years), len(SITES))
    unrelated = draw_weather(years, seed + 500)[1].ravel()
    return record.assign(
        evi=record.evi * (1 + progress / 5), temperature=unrelated + 1.5 * progress
    )


def effects_of(record, seed, warming):
    scenario = {"name": "s", "warming": warming, "rain_percent": RAIN_PERCENT}
    study = load_study("vegetation", {"scenarios": [scenario], "cv.permutations": 0, "cv.folds": 2})
    panel = load_panel(record, study)
    plan, name = Plan.of(study, panel), study.architectures[seed % len(study.architectures)]
    member = plan.networks[name]
    recipe, whole = (
        Recipe.of(name, member),
        Fold("refit", panel.span.stop, range(0), {}, (*panel.series,)),
    )
    backtest = Candidate(plan, recipe, {member: run_fits(plan.fits(member))}).forecaster.backtest
    refitted = {member: run_fits(fits_of(member, [whole], panel, study))}
    forecaster, projection = (
        forecaster_from(recipe, refitted, panel, backtest),
        ProjectionPlan.of(study, panel),
    )
    with ThreadPoolExecutor(1) as here:
        regions = vegetation_ensembles(
            projection, projection.observed, forecaster, Rollouts(here, 1, "cpu")
        )
        return pd.concat(e.tables["effects"].assign(region=e.region, seed=seed) for _, e in regions)


def scored(effects, truth):
    table = effects.join(truth, on=["effect", "region"])
    table["held"] = table.truth.between(table.delta_percent_lower, table.delta_percent_upper)
    table["within_30"] = (table.delta_percent / table.truth - 1).abs() <= 0.3
    table["half_width"] = (table.delta_percent_upper - table.delta_percent_lower) / 2
    means, counts = ["truth", "delta_percent", "half_width"], ["within_30", "held"]
    return table.groupby(["effect", "region"]).agg(
        dict.fromkeys(means, "mean") | dict.fromkeys(counts, "sum")
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    with workers(worker_count(None), CPU_TENSORFLOW) as pool:

        def over_seeds(make, years, warming):
            tasks = [pool.submit(effects_of, make(years, seed), seed, warming) for seed in seeds]
            return pd.concat((task.result() for task in tasks), ignore_index=True)

        truth = true_effects()
        for years in (25, 9):
            print(f"\n{years} simulated years; counts are of {len(seeds)} seeds")
            print(scored(over_seeds(simulated_sample, years, WARMING), truth).round(2), flush=True)
        warming = over_seeds(confounded, 25, SLIGHT_WARMING).query("effect == 'warming'")
    print("\n25 simulated years that green and warm, with no true effect of temperature")
    print(warming.verdict.value_counts().to_string())


if __name__ == "__main__":
    main()
