"""The EVI paper's method as a plain script: `model.fit` for every fit, `tf.map_fn` over chains.

It shares only the layer definitions with the product, logs nothing, and leaves TensorFlow's
threading at its default. With --sample it does a part of the work and extrapolates: every
architecture's four fits on one region, taken in turn, and 24 steps of each ensemble.
"""

import argparse
import json
import time
from pathlib import Path

STARTED = time.perf_counter()

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from sklearn.metrics import r2_score
from sklearn.model_selection import TimeSeriesSplit
from sklearn.preprocessing import StandardScaler

from aridcast.models.architectures import ARCHITECTURES
from aridcast.models.networks import build_network
from aridcast.models.recipe import Member

WINDOW, CHAINS, STEPS, SAMPLED_STEPS = 24, 100, 312, 24
COLUMNS = ["evi", "precip_mm", "temp_c"]
SCENARIOS = [(0.0, 0.0), (1.5, -0.08), (2.8, -0.15)]


def season(months):
    return np.column_stack([np.sin(2 * np.pi * months / 12), np.cos(2 * np.pi * months / 12)])


class Region:
    def __init__(self, rows):
        evi = rows.evi_median.mask(rows.valid_pixels < 50).clip(-0.1, 0.8)
        month, year = rows.date.dt.month, rows.date.dt.year.to_numpy()
        rows = rows.assign(evi=evi.fillna(evi.groupby(month).transform("mean")))
        values = rows[COLUMNS].to_numpy()
        self.scaler = StandardScaler().fit(values[year <= 2021])
        self.climatology = rows.groupby(month)[COLUMNS].mean().to_numpy()
        self.features = np.hstack([self.scaler.transform(values), season(month)]).astype("float32")
        x = np.stack([self.features[t - WINDOW : t] for t in range(WINDOW, len(rows))])
        y, year = self.features[WINDOW:, 0], year[WINDOW:]
        self.train, self.validation, self.test = (
            (x[part], y[part]) for part in (year <= 2021, year == 2022, year >= 2023)
        )


def fit(architecture, train, validation, epochs, patience):
    keras.backend.clear_session()
    keras.utils.set_random_seed(42)
    model = build_network(Member(architecture), features=5)
    model.compile(optimizer="adam", loss="mse")
    callbacks = [
        keras.callbacks.EarlyStopping(patience=patience, restore_best_weights=True),
        keras.callbacks.ReduceLROnPlateau(factor=0.5, patience=10, min_lr=1e-6),
    ]
    history = model.fit(
        *train,
        validation_data=validation,
        epochs=epochs,
        batch_size=16,
        callbacks=callbacks,
        verbose=0,
    )
    return model, len(history.epoch)


def evaluate(architecture, region):
    model, epochs = fit(architecture, region.train, region.validation, 150, 20)
    test_r2 = r2_score(region.test[1], model.predict(region.test[0], verbose=0))
    x, y = region.train
    fold_r2 = []
    for seen, held in TimeSeriesSplit(3).split(x):
        fold_model, fold_epochs = fit(architecture, (x[seen], y[seen]), (x[held], y[held]), 50, 8)
        fold_r2.append(r2_score(y[held], fold_model.predict(x[held], verbose=0)))
        epochs += fold_epochs
    return model.get_weights(), {"test_r2": test_r2, "cv_r2": np.mean(fold_r2), "epochs": epochs}


def project(model, region, steps):
    """Returns the seconds that all STEPS would take; tracing is counted once."""

    @tf.function
    def sample(windows):
        return tf.map_fn(lambda window: model(window[None], training=True)[0, 0], windows)

    seed_windows = np.repeat(region.features[None, -WINDOW:], CHAINS, axis=0)
    started = time.perf_counter()
    sample(seed_windows)
    traced = time.perf_counter()
    months, ramp = np.arange(STEPS) % 12, np.linspace(0, 1, STEPS)
    for warming, rain_change in SCENARIOS:
        weather = region.climatology[months]
        weather[:, 1] *= 1 + rain_change * ramp
        weather[:, 2] += warming * ramp
        future = np.hstack([region.scaler.transform(weather), season(months + 1)])
        windows = seed_windows
        for step in range(steps):
            month = np.tile(future[step].astype("float32"), (CHAINS, 1))
            month[:, 0] = sample(windows).numpy()
            windows = np.concatenate([windows[:, 1:], month[:, None]], axis=1)
    return traced - started + (time.perf_counter() - traced) * STEPS / steps


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("result", type=Path)
    parser.add_argument("--sample", action="store_true")
    parser.add_argument("--project", choices=ARCHITECTURES, default="bilstm_gru")
    options = parser.parse_args()

    table = pd.read_csv(options.data, parse_dates=["date"], date_format="%m/%d/%Y")
    regions = [Region(rows) for _, rows in table.groupby("region")]
    ready = time.perf_counter()

    scores, weights = [], []
    for turn, architecture in enumerate(ARCHITECTURES):
        for region in [regions[turn % len(regions)]] if options.sample else regions:
            fitted, score = evaluate(architecture, region)
            scores.append({"model": architecture, **score})
            if architecture == options.project:
                weights.append(fitted)
    training = (time.perf_counter() - ready) * (len(regions) if options.sample else 1)

    projection = 0.0
    for index, region in enumerate(regions):
        model = build_network(Member(options.project), features=5)
        model.set_weights(weights[index % len(weights)])
        projection += project(model, region, SAMPLED_STEPS if options.sample else STEPS)

    scores = pd.DataFrame(scores)
    result = {
        "seconds": ready - STARTED + training + projection,
        "training_seconds": training,
        "projection_seconds": projection,
        "epochs": int(scores.epochs.sum()) * (len(regions) if options.sample else 1),
        "scores": scores.groupby("model")[["cv_r2", "test_r2"]].mean().to_dict("index"),
    }
    options.result.write_text(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
