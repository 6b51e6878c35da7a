"""darts on a two-layer LSTM of 64 units and random data: one core's 24 fits, or one ensemble."""

import json
import logging
import sys
import time
from pathlib import Path

import numpy as np
import torch
from darts import TimeSeries
from darts.models import BlockRNNModel
from darts.utils.likelihood_models import GaussianLikelihood

WINDOW, TRAINING, VALIDATION, STEPS, CHAINS = 24, 48, 12, 312, 100
QUIET = {
    "accelerator": "cpu",
    "enable_progress_bar": False,
    "enable_model_summary": False,
    "num_sanity_val_steps": 0,
}

logging.disable(logging.WARNING)
values = np.random.default_rng(0).standard_normal(
    (WINDOW + TRAINING + VALIDATION + STEPS, 5), np.float32
)
target, others = TimeSeries.from_values(values[:, :1]), TimeSeries.from_values(values[:, 1:])
training, validation = (
    target[: WINDOW + TRAINING],
    target[TRAINING : WINDOW + TRAINING + VALIDATION],
)


def fit(epochs, likelihood=None):
    model = BlockRNNModel(
        WINDOW,
        1,
        model="LSTM",
        hidden_dim=64,
        n_rnn_layers=2,
        dropout=0.3,
        batch_size=16,
        n_epochs=epochs,
        likelihood=likelihood,
        pl_trainer_kwargs=dict(QUIET),
    )
    return model.fit(
        training, past_covariates=others, val_series=validation, val_past_covariates=others
    )


if sys.argv[1] == "fits":
    torch.set_num_threads(1)
    for _ in range(24):
        fit(60)
else:
    # Without a likelihood, darts refuses to sample this model.
    model, times = fit(1, GaussianLikelihood()), []
    for threads in (1, 2) * 3:
        torch.set_num_threads(threads)
        started = time.perf_counter()
        model.predict(
            STEPS,
            training,
            past_covariates=others,
            num_samples=CHAINS,
            mc_dropout=True,
            batch_size=CHAINS,
            show_warnings=False,
        )
        times.append(time.perf_counter() - started)
    Path("ensemble.json").write_text(json.dumps(min(times)))
