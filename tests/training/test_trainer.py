from dataclasses import replace

import keras
import numpy as np
import pytest

from aridcast.features.windows import Examples
from aridcast.models.networks import build_network
from aridcast.models.recipe import Member
from aridcast.settings import Plateau, Stopping
from aridcast.training.trainer import Trainer


def examples(count, seed, sign=1):
    windows = np.random.default_rng(seed).standard_normal((count, 12, 5)).astype("float32")
    return Examples(windows, sign * windows[:, -3:, 0].mean(axis=1))


def keras_fit(member, training, validation, stopping, plateau):
    keras.utils.set_random_seed(member.seed)
    model = build_network(member, features=5)
    optimizer = keras.optimizers.get(member.optimizer)
    optimizer.learning_rate = member.learning_rate
    model.compile(optimizer, "mse")
    callbacks = [
        keras.callbacks.EarlyStopping(patience=stopping.patience, restore_best_weights=True),
        keras.callbacks.ReduceLROnPlateau(
            factor=plateau.factor, patience=plateau.patience, min_lr=plateau.min_rate
        ),
    ]
    history = model.fit(
        *training,
        validation_data=validation,
        epochs=stopping.epochs,
        batch_size=member.batch_size,
        shuffle=False,
        callbacks=callbacks,
        verbose=0,
    )
    return model, history.history


def assert_follows_keras(member, validation, stopping, plateau):
    """With dropout on, and a last batch that is smaller than the others."""
    training = examples(40, seed=0)
    model, history = keras_fit(member, training, validation, stopping, plateau)
    trainer = Trainer(member, 5)
    trained = trainer.fit(training, validation, stopping, plateau, shuffle=False)

    for curve in ("loss", "val_loss", "learning_rate"):
        assert trained.curves[curve] == pytest.approx(history[curve], rel=1e-3)
    expected = model(validation.windows).numpy().ravel()
    np.testing.assert_allclose(trainer.predict(validation.windows), expected, atol=1e-3)
    model.set_weights(trained.weights)
    np.testing.assert_allclose(model(validation.windows).numpy().ravel(), expected, atol=1e-3)
    return trained


@pytest.mark.parametrize("model", ["bilstm_gru", "cnn_bilstm_am", "tcn", "transformer"])
def test_loop_follows_model_fit(model):
    assert_follows_keras(Member(model, window=12), examples(12, 1), Stopping(epochs=4), Plateau())


@pytest.mark.parametrize("optimizer", ["rmsprop", "sgd", "adadelta", "adagrad", "adamax", "nadam"])
def test_one_weight_vector_gives_each_optimizers_own_updates(optimizer):
    member = Member("cnn", window=12, optimizer=optimizer, learning_rate=0.01)
    assert_follows_keras(member, examples(12, 1), Stopping(epochs=3), Plateau())


def test_stopping_and_schedule_follow_the_keras_callbacks():
    # Learning the training targets makes these worse, so both callbacks act.
    opposite = examples(40, seed=0, sign=-1)
    trained = assert_follows_keras(
        Member("cnn", window=12),
        opposite,
        Stopping(epochs=60, patience=9),
        Plateau(patience=2, min_rate=2e-4),
    )
    assert len(trained.curves["loss"]) == trained.best_epoch + 9 < 60
    assert sorted(set(trained.curves["learning_rate"])) == [2e-4, 2.5e-4, 5e-4, 1e-3]


def test_without_patience_every_epoch_runs_at_one_rate_and_the_last_is_kept():
    trainer, worsening = Trainer(Member("cnn", window=12), 5), examples(40, seed=0, sign=-1)
    trained = trainer.fit(examples(40, 0), worsening, Stopping(epochs=30, patience=None), None)
    assert set(trained.curves["learning_rate"]) == {0.001}
    last = np.mean((trainer.predict(worsening.windows) - worsening.targets) ** 2)
    assert last == pytest.approx(trained.curves["val_loss"][29])
    assert last > min(trained.curves["val_loss"])


def test_fit_is_traced_once_and_ignores_the_fits_before_it(monkeypatch):
    traces = []
    update = Trainer._update
    monkeypatch.setattr(Trainer, "_update", lambda *given: traces.append(1) or update(*given))
    member, rules = Member("cnn_bilstm", window=12), (Stopping(epochs=4), Plateau(patience=1))
    task = examples(40, seed=0), examples(12, seed=1)

    used = Trainer(member, 5)
    used.fit(examples(21, seed=2), examples(5, seed=3, sign=-1), *rules)
    after_another = used.fit(*task, *rules)
    assert len(traces) == 1

    fresh = Trainer(member, 5).fit(*task, *rules)
    assert after_another.curves == fresh.curves
    np.testing.assert_equal(after_another.weights, fresh.weights)
    assert Trainer(replace(member, seed=1), 5).fit(*task, *rules).curves != fresh.curves


def test_batch_grows_with_the_data():
    member = Member("cnn", window=12, most_batches=2)
    grown, fixed = (
        Trainer(own, 5).fit(examples(40, 0), examples(12, 1), Stopping(epochs=2), Plateau()).curves
        for own in (member, replace(member, most_batches=None, batch_size=20))
    )
    assert grown == fixed
