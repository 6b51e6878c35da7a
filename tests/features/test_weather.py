import numpy as np
from helpers import panel_of, small_record

from aridcast.features.weather import average_weather, observed_weather
from aridcast.projection.observed import Observed

PANEL = panel_of(small_record())
TRANSFORMS = Observed.of(PANEL, None, interpolate_drivers=False).transforms
MONTHS = np.arange(PANEL.span.stop, PANEL.span.stop + 60)


def test_average_weather_is_the_calendar_mean():
    drawn = average_weather(PANEL, TRANSFORMS)["=1+1"].draw(MONTHS, range(2), seed=0)
    means = PANEL.series["=1+1"].values[:, 1:].reshape(9, 12, 2).mean(axis=0)
    np.testing.assert_allclose(drawn, np.tile(means, (2, 5, 1)))


def test_resampled_months_are_observed_ones_in_season_and_alike_across_regions():
    sources = []
    for region, weather in observed_weather(PANEL, TRANSFORMS).items():
        drawn = weather.draw(MONTHS, range(8), seed=0)
        matches = (drawn[:, :, None] == PANEL.series[region].values[:, 1:]).all(axis=-1)
        assert matches.any(axis=-1).all()
        sources.append(matches.argmax(axis=-1))
    np.testing.assert_array_equal(*sources)
    assert (sources[0] % 12 == MONTHS % 12).all()
    assert (sources[0][:, 12] == sources[0][:, 11] + 1).all()  # no cut in the wet season
    assert len(np.unique(sources[0][:, 0])) > 1


def test_a_chains_weather_does_not_depend_on_the_batch_or_the_horizon():
    weather = observed_weather(PANEL, TRANSFORMS)["=1+1"]
    part = weather.draw(MONTHS[:30], range(5, 8), seed=0)
    np.testing.assert_array_equal(part, weather.draw(MONTHS, range(8), seed=0)[5:, :30])
