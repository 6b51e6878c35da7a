"""The SPEI paper's seven fits with `model.fit`. With --sample, a tenth of the epochs are timed."""

import json
import sys
import time
from pathlib import Path

STARTED = time.perf_counter()

import keras

from aridcast.features.transform import Transform
from aridcast.features.windows import examples, learnable_months
from aridcast.models.networks import build_network
from aridcast.steps.training_run import prepare

EPOCHS = 100


def main():
    plan, _ = prepare("drought-paper", sys.argv[1], None, None, None)
    [member], [series], fold = plan.networks.values(), plan.panel.series.values(), plan.folds[-1]
    transform = Transform.fit(series, fold.fit_end, "zscore")
    months = learnable_months(series.before(fold.fit_end), member.window)
    training, validation, test = (
        examples(series, transform, own, member.window)
        for own in (months, series.observed(fold.stopping), series.observed(fold.scored["test"]))
    )
    epochs, skipped = EPOCHS // 10 if "--sample" in sys.argv else EPOCHS, 0
    for optimizer in plan.study.comparison.optimizers:
        model, ends = build_network(member, training.windows.shape[-1]), []
        clock = keras.callbacks.LambdaCallback(
            on_epoch_end=lambda *_, ends=ends: ends.append(time.perf_counter())
        )
        model.compile(optimizer=optimizer, loss="mse")
        model.fit(
            *training,
            member.batch_size,
            epochs,
            verbose=0,
            callbacks=[clock],
            validation_data=tuple(validation),
        )
        model.predict(test.windows, verbose=0)
        # The first epoch also traces the model.
        skipped += (EPOCHS - epochs) * (ends[-1] - ends[0]) / (epochs - 1)
    Path("plain.json").write_text(json.dumps(time.perf_counter() - STARTED + skipped))


if __name__ == "__main__":
    main()
