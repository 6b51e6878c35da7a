"""Early stopping and the learning-rate schedule, by the rules of Keras's two callbacks."""

import math

from aridcast.settings import Plateau

# ReduceLROnPlateau's default; EarlyStopping's is zero.
PLATEAU_MIN_DELTA = 1e-4


class Patience:
    """Counts the epochs since a loss last fell by more than ``min_delta``."""

    def __init__(self, min_delta: float = 0.0) -> None:
        self.best = math.inf
        self.waited = 0
        self._min_delta = min_delta

    def improved(self, loss: float) -> bool:
        if loss < self.best - self._min_delta:
            self.best, self.waited = loss, 0
            return True
        self.waited += 1
        return False


class LearningRate:
    def __init__(self, initial: float, plateau: Plateau | None) -> None:
        self.value = initial
        self._plateau = plateau
        self._patience = Patience(PLATEAU_MIN_DELTA)

    def update(self, loss: float) -> None:
        if self._plateau is None:
            return
        self._patience.improved(loss)
        if self._patience.waited >= self._plateau.patience and self.value > self._plateau.min_rate:
            self.value = max(self.value * self._plateau.factor, self._plateau.min_rate)
            self._patience.waited = 0
