import numpy as np
import pytest

from aridcast.models.keyed_dropout import KeyedDropout


def test_masks_behave_like_independent_draws_at_the_rate():
    keys = np.random.default_rng(0).integers(2**32, size=20_000, dtype=np.uint32)
    ones = np.ones((len(keys), 4, 32), "float32")
    sites = [KeyedDropout(0.3, site)(ones, keys).numpy().reshape(len(keys), -1) for site in (0, 1)]
    masks = np.hstack(sites)
    assert np.unique(masks) == pytest.approx([0, 1 / 0.7])
    assert np.abs((masks == 0).mean(axis=0) - 0.3).max() < 0.015
    assert np.abs(np.corrcoef(masks.T) - np.eye(256)).max() < 0.04
    assert (masks == 0).sum(axis=1).var() == pytest.approx(256 * 0.3 * 0.7, rel=0.1)
