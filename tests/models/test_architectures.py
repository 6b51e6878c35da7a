"""What every architecture must do."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from helpers import randomised

from aridcast.models.architectures import ARCHITECTURES
from aridcast.models.networks import build_network, build_sampler
from aridcast.models.recipe import Member
from aridcast.models.tensorflow_backend import accelerate
from aridcast.models.tensorflow_backend.recurrent import FusedRecurrent, is_fusable

WINDOWS = np.random.default_rng(0).standard_normal((6, 12, 5)).astype("float32")
KEYS = np.random.default_rng(1).integers(2**32, size=6, dtype=np.uint32)


@pytest.fixture(scope="module", params=ARCHITECTURES)
def stock(request):
    keras.utils.set_random_seed(0)
    network = build_network(Member(request.param, window=12), features=5)
    network.set_weights(randomised(network.get_weights()))
    return request.param, network


def sampler_of(stock, dropout):
    name, network = stock
    sampler = build_sampler(Member(name, window=12, dropout=dropout), features=5)
    sampler.set_weights(network.get_weights())
    return sampler


def test_fused_network_matches_the_stock_one_in_outputs_and_gradients(stock):
    name, network = stock
    fused = accelerate(network)
    is_recurrent = "lstm" in name or "gru" in name
    assert any(isinstance(layer, FusedRecurrent) for layer in fused.layers) == is_recurrent

    def outputs_and_gradients(model):
        with tf.GradientTape() as tape:
            outputs = model(WINDOWS)
            loss = tf.reduce_sum(outputs**2)
        return [outputs, *tape.gradient(loss, network.trainable_variables)]

    for ours, theirs in zip(*map(outputs_and_gradients, (fused, network)), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=1e-3)


def test_sampling_at_rate_zero_is_plain_prediction(stock):
    drawn = sampler_of(stock, dropout=0.0)([WINDOWS, KEYS])
    np.testing.assert_allclose(drawn, stock[1](WINDOWS), atol=1e-5)


def test_sampling_varies_by_key_alone_and_leaves_the_weights(stock):
    sampler = sampler_of(stock, dropout=None)
    same_window = np.repeat(WINDOWS[:1], 6, axis=0)
    in_batch = sampler([same_window, KEYS]).numpy()
    assert len(np.unique(in_batch)) == 6
    np.testing.assert_allclose(sampler([WINDOWS[:1], KEYS[3:4]]), in_batch[3:4], atol=1e-5)
    np.testing.assert_equal(sampler.get_weights(), stock[1].get_weights())


def test_size_scales_every_layer(stock):
    name, network = stock
    half = build_network(Member(name, window=12, size=0.5), features=5)
    assert 0.24 < half.count_params() / network.count_params() < 0.35


def test_layers_with_other_options_are_left_as_they_are():
    layers = keras.layers
    assert is_fusable(layers.Bidirectional(layers.GRU(4)))
    assert not is_fusable(layers.GRU(4, reset_after=False))
    assert not is_fusable(layers.LSTM(4, activation="relu"))
    assert not is_fusable(layers.Bidirectional(layers.LSTM(4), merge_mode="sum"))
