import json
import sys
from dataclasses import replace

import keras
import numpy as np
import pytest
from helpers import launch, panel_of, randomised, small_record

from aridcast import InputError
from aridcast.data.panel import Series
from aridcast.features.transform import Transform
from aridcast.models.chains import Start
from aridcast.models.fitted import Fitted, RegionFit
from aridcast.models.forecaster import Backtest, Forecaster
from aridcast.models.forecaster_files import FORMAT_VERSION
from aridcast.models.linear import gaussian_process
from aridcast.models.linear.terms import Training
from aridcast.models.networks import build_network
from aridcast.models.prediction import predict
from aridcast.models.recipe import Member, Recipe
from aridcast.models.rollout import roll_out
from aridcast.models.saved_model import SavedModel

REGION = "=1+1"
PANEL = panel_of(small_record(), regions=[REGION])
HISTORY = PANEL.series[REGION]
WEATHER = np.tile(HISTORY.values[:8, 1:], (6, 1, 1))


@pytest.fixture(scope="module")
def forecaster():
    """It has a base, a convolution, batch normalisation and both kinds of recurrent layer."""
    keras.utils.set_random_seed(0)
    member = Member("cnn_bilstm_gru", transform="anomaly", base="gaussian_process")
    transform = Transform.fit(HISTORY, HISTORY.end, "anomaly", PANEL.variables)
    fit = RegionFit(transform, *gaussian_process.fit([Training(HISTORY, transform)]))
    fitted = Fitted({REGION: fit}, [randomised(build_network(member, 8).get_weights())])
    backtest = Backtest({REGION: np.array([0.5, 9])})
    return Forecaster(
        Recipe.of("m", member), {member: fitted}, {REGION: np.full((2, 12), 0.02)}, backtest
    )


def with_dropout(forecaster, rate):
    [(member, fitted)] = forecaster.members.items()
    member = replace(member, dropout=rate)
    return replace(forecaster, recipe=Recipe.of("m", member), members={member: fitted})


def paths(forecaster, chains=range(6), seed=0, **options):
    weather = WEATHER[: len(chains)]
    return roll_out(forecaster, REGION, HISTORY, weather, chains=chains, seed=seed, **options)


def test_without_dropout_it_is_plain_prediction_fed_its_own_output(forecaster):
    values = HISTORY.values
    for weather in WEATHER[0]:
        so_far = Series(HISTORY.start, values)
        start = Start.in_usual_weather(REGION, so_far, np.array([so_far.end]), steps=1)
        values = np.vstack([values, [predict(forecaster, [start])[0].item(), *weather]])
    plain = with_dropout(forecaster, 0.0)
    np.testing.assert_allclose(paths(plain), np.tile(values[-8:, 0], (6, 1)), atol=1e-6)


def test_a_chain_is_the_same_alone_and_in_a_batch_and_follows_the_seed(forecaster):
    together = paths(forecaster, add_errors=True)
    np.testing.assert_allclose(
        paths(forecaster, range(4, 5), add_errors=True), together[4:5], atol=1e-5
    )
    np.testing.assert_array_equal(paths(forecaster, add_errors=True), together)
    assert (paths(forecaster, seed=1) != paths(forecaster)).all()


def test_chains_take_the_seeds_of_an_ensemble_in_turn(forecaster):
    [(first, fitted)] = forecaster.members.items()
    other = replace(fitted, networks=[randomised(fitted.networks[0], seed=1)])
    both = replace(forecaster, members={first: fitted, replace(first, seed=1): other})
    same = np.isclose(paths(both), paths(forecaster), atol=1e-6).all(axis=1)
    assert same.tolist() == [True, False] * 3
    np.testing.assert_allclose(paths(both, range(3, 4)), paths(both)[3:4], atol=1e-5)


def test_leading_axes_share_each_chains_draws(forecaster):
    weather, errors = np.stack([WEATHER, WEATHER, 2 * WEATHER]), np.array([False, True, False])
    both = roll_out(
        forecaster, REGION, HISTORY, weather, chains=range(6), seed=0, add_errors=errors
    )
    np.testing.assert_allclose(
        both[:2], [paths(forecaster), paths(forecaster, add_errors=True)], atol=1e-5
    )
    assert (both[2, :, 1:] != both[0, :, 1:]).all()


def test_added_errors_have_the_out_of_fold_spread(forecaster):
    weather = np.zeros((2000, 1, 2))
    with_errors, without = (
        roll_out(forecaster, REGION, HISTORY, weather, chains=range(2000), seed=0, add_errors=add)
        for add in (True, False)
    )
    # On a bent scale, errors shrink where the forecast is below the usual value, as it is here.
    assert (with_errors - without).std() == pytest.approx(0.01, rel=0.15)


RELOAD = """
import sys
from pathlib import Path
for absent in sys.argv[1:]:
    sys.modules[absent] = None
import numpy as np
from aridcast.models.rollout import roll_out
from aridcast.models.saved_model import SavedModel

model = SavedModel.load(Path("model"))
[(region, history)] = model.history.series.items()
weather = np.load("weather.npy")
roles = model.projection, model.outlook
np.save("paths", [roll_out(f, region, history, weather, chains=range(6), seed=0) for f in roles])
"""


@pytest.mark.parametrize(
    ("backend", "absent"), [("tensorflow", ["mlflow"]), ("jax", ["mlflow", "tensorflow"])]
)
def test_a_new_process_gives_the_same_paths_with_and_without_dropout(
    forecaster, tmp_path, backend, absent
):
    plain = with_dropout(forecaster, 0.0)
    SavedModel(plain, forecaster, PANEL, {}).save(tmp_path / "model")
    np.save("weather.npy", WEATHER)
    launch(sys.executable, "-c", RELOAD, *absent, cwd=tmp_path, KERAS_BACKEND=backend)
    reloaded = np.load("paths.npy")
    assert reloaded[0].std(axis=0).min() > 1e-4
    np.testing.assert_allclose(reloaded, [paths(forecaster), paths(plain)], atol=1e-5)


def test_two_forecasters_are_saved_apart_and_a_later_format_is_refused(forecaster, tmp_path):
    other = with_dropout(forecaster, 0.1)
    SavedModel(forecaster, other, PANEL, {}).save(tmp_path)
    loaded = SavedModel.load(tmp_path)
    assert (loaded.outlook.recipe, loaded.projection.recipe) == (forecaster.recipe, other.recipe)
    assert loaded.history.digest() == PANEL.digest()

    (tmp_path / "model.json").write_text(json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match="Upgrade aridcast"):
        SavedModel.load(tmp_path)
