import numpy as np
import pytest

from aridcast.projection.effects import DETERMINED, spread_shares, verdict

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.standard_normal(200)


def test_warming_is_determined_only_with_one_sign_in_both_kinds_of_refit_and_within_range():
    assert verdict(NOISE - 4, 25, beyond_range=0) == DETERMINED
    assert "outside the observed range" in verdict(NOISE - 4, 25, beyond_range=0.1)
    assert "sign is not stable" in verdict(NOISE - 1, 25, beyond_range=0)
    assert "sign is not stable" in verdict(NOISE + np.tile([4, 0], 100), 25, beyond_range=0)
    assert "sign is not stable" in verdict(NOISE - 4, 4, beyond_range=0)
    assert "sign is not stable" in verdict(np.array([-4, -4.1]), 25, beyond_range=0)


def test_shares_recover_known_variances():
    weather, network, refit = RANDOM.standard_normal((3, 4000))
    models = np.arange(4000) % 400
    effect = refit + RANDOM.standard_normal(400)[models] * 2
    shares = spread_shares({"weather": 2 * weather, "network": network}, effect, models, "network")
    expected = {"share_weather": 0.4, "share_network": 0.2, "share_climate_model": 0.4}
    assert shares == pytest.approx(expected, abs=0.04)
