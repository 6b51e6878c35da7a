import keras
import pytest

from aridcast.settings import OPTIMIZERS
from aridcast.tuning.optimizers import RATES


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_default_rate_is_that_of_keras_and_lies_in_the_range_searched(optimizer):
    default, lowest, highest = RATES[optimizer]
    assert float(keras.optimizers.get(optimizer).learning_rate) == pytest.approx(default)
    assert lowest <= default < highest
