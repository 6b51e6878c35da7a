"""A training loop that is traced once and then serves every fit of a Member."""

import functools
import math
from dataclasses import dataclass

import keras
import numpy as np
import tensorflow as tf

from aridcast.features.windows import Examples
from aridcast.models.fitted import Weights
from aridcast.models.networks import build_network
from aridcast.models.recipe import Member
from aridcast.models.tensorflow_backend import accelerate, compile_function
from aridcast.settings import Plateau, Stopping
from aridcast.training.schedule import LearningRate, Patience

PREDICTION_BATCH = 128


@dataclass(frozen=True, eq=False)
class Trained:
    weights: Weights
    curves: dict[str, list[float]]
    best_epoch: int


class Trainer:
    """Every fit starts from the state that the seed gives, as a freshly seeded model would.

    All trainable weights live in one vector, so the optimizer makes one update a batch instead of
    one for each variable. Keras's optimizers are elementwise, so the result is the same.
    """

    def __init__(self, member: Member, features: int) -> None:
        keras.utils.set_random_seed(member.seed)
        self._member = member
        self._stock = build_network(member, features)
        self._network = accelerate(self._stock)
        initial = [variable.numpy().ravel() for variable in self._network.trainable_variables]
        self._vector = keras.Variable(np.concatenate(initial))
        self._optimizer = keras.optimizers.get(member.optimizer)
        self._optimizer.build([self._vector])
        # Batch statistics and dropout's random state.
        self._buffers = [variable.value for variable in self._network.non_trainable_variables]
        self._model_state = [self._vector.value, *self._buffers]
        self._all_state = [*self._model_state, *(v.value for v in self._optimizer.variables)]
        self._initial_state = _snapshot(self._all_state)

        windows = tf.TensorSpec((None, member.window, features))
        self._step = compile_function(self._update, [windows, tf.TensorSpec((None,))])
        self._infer = compile_function(lambda x: self._call(x, training=False)[0], [windows])

    def fit(
        self,
        training: Examples,
        validation: Examples,
        stopping: Stopping,
        plateau: Plateau | None,
        *,
        shuffle: bool = True,
    ) -> Trained:
        """Minimise the mean squared error, and end on the epoch with the best validation loss.

        Without a patience, every epoch is run and the last one is kept.
        """
        _restore(self._all_state, self._initial_state)
        random = np.random.default_rng(self._member.seed)
        patience, rate = Patience(), LearningRate(self._member.learning_rate, plateau)
        curves: dict[str, list[float]] = {"loss": [], "val_loss": [], "learning_rate": []}
        best_state, best_epoch = None, 0
        order = np.arange(len(training.targets))
        for epoch in range(1, stopping.epochs + 1):
            self._optimizer.learning_rate = rate.value
            curves["learning_rate"].append(rate.value)
            curves["loss"].append(
                self._epoch(training, random.permutation(order) if shuffle else order)
            )
            errors = self.predict(validation.windows).astype(float) - validation.targets
            loss = float(np.mean(errors**2))
            curves["val_loss"].append(loss)
            rate.update(loss)
            if patience.improved(loss) or (not stopping.patience and math.isfinite(loss)):
                best_state, best_epoch = _snapshot(self._model_state), epoch
            elif patience.waited >= (stopping.patience or 0):
                break
        if best_state is None or (not stopping.patience and best_epoch < stopping.epochs):
            raise FloatingPointError("the loss was not finite")
        _restore(self._model_state, best_state)
        for variable, value in zip(self._network.trainable_variables, self._split(), strict=True):
            variable.assign(value)
        return Trained(self._stock.get_weights(), curves, best_epoch)

    def predict(self, windows: np.ndarray) -> np.ndarray:
        """Scaled predictions with the latest weights."""
        starts = range(0, len(windows), PREDICTION_BATCH)
        return np.concatenate([self._infer(windows[i : i + PREDICTION_BATCH]) for i in starts])

    def _epoch(self, training: Examples, order: np.ndarray) -> float:
        size, total = self._member.batch_size, 0.0
        if self._member.most_batches:
            size = max(size, math.ceil(len(order) / self._member.most_batches))
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            total += len(batch) * float(
                self._step(training.windows[batch], training.targets[batch])
            )
        return total / len(order)

    def _update(self, windows: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            predicted, buffers = self._call(windows, training=True)
            loss = tf.reduce_mean(tf.square(predicted - targets))
        self._optimizer.apply([tape.gradient(loss, self._vector.value)], [self._vector])
        _restore(self._buffers, buffers)
        return loss

    def _call(self, windows: tf.Tensor, *, training: bool) -> tuple[tf.Tensor, list[tf.Tensor]]:
        predicted, buffers = self._network.stateless_call(
            self._split(), _snapshot(self._buffers), windows, training=training
        )
        return predicted[:, 0], buffers

    def _split(self) -> list[tf.Tensor]:
        shapes = [variable.shape for variable in self._network.trainable_variables]
        parts = tf.split(self._vector.value, [math.prod(shape) for shape in shapes])
        return [tf.reshape(part, shape) for part, shape in zip(parts, shapes, strict=True)]


def _snapshot(variables: list[tf.Variable]) -> list[tf.Tensor]:
    return [variable.read_value() for variable in variables]


def _restore(variables: list[tf.Variable], values: list[tf.Tensor]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)


trainer_for = functools.lru_cache(maxsize=2)(Trainer)
