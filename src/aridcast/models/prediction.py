"""Plain prediction, without dropout, on the stock Keras network."""

import functools
import threading

import numpy as np

from aridcast.data.panel import Panel
from aridcast.features.windows import windows_before
from aridcast.models.forecaster import Forecaster
from aridcast.models.networks import build_network

_network_for = functools.lru_cache(maxsize=2)(build_network)
# Regions take turns on one network, and a model server calls from several threads.
_one_at_a_time = threading.Lock()


def predict_next(forecaster: Forecaster, recent: Panel) -> list[float]:
    """For each region, the month after its last."""
    predicted = []
    for region, series in recent.series.items():
        transform = forecaster.regions[region].transform
        window = windows_before(series, transform, np.array([series.end]), forecaster.recipe.window)
        with _one_at_a_time:
            network = _network_for(forecaster.recipe, window.shape[-1])
            network.set_weights(forecaster.weights(region))
            scaled = network.predict_on_batch(window)
        predicted.append(transform.unscale_target(scaled).item())
    return predicted
