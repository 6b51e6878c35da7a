import numpy as np
import pytest
from helpers import panel_of, small_record, study

from aridcast.features.weather import WeatherYears, average_weather, observed_weather
from aridcast.projection.plan import ProjectionPlan

WEATHER = ProjectionPlan.of(study(), panel_of(small_record())).weather
MONTHS = np.arange(WEATHER.span.stop, WEATHER.span.stop + 60)


def test_average_weather_is_the_calendar_mean():
    drawn = average_weather(WEATHER)["=1+1"].draw(MONTHS, range(2), seed=0)
    means = WEATHER.series["=1+1"].values.reshape(9, 12, 2).mean(axis=0)
    np.testing.assert_allclose(drawn, np.tile(means, (2, 5, 1)))


def test_resampled_months_are_observed_ones_in_season_and_alike_across_regions():
    sources = []
    for region, weather in observed_weather(WEATHER).items():
        drawn = weather.draw(MONTHS, range(8), seed=0)
        matches = (drawn[:, :, None] == WEATHER.series[region].values).all(axis=-1)
        assert matches.any(axis=-1).all()
        sources.append(matches.argmax(axis=-1))
    np.testing.assert_array_equal(*sources)
    assert (sources[0] % 12 == MONTHS % 12).all()
    assert (sources[0][:, 12] == sources[0][:, 11] + 1).all()  # no cut in the wet season
    assert len(np.unique(sources[0][:, 0])) > 1


def test_a_dry_spell_keeps_its_length_and_its_share_of_the_years():
    dry = np.isin(np.arange(25), (10, 11, 12))
    weather = WeatherYears(
        ("precipitation",), 0, np.tile(dry[:, None, None], (1, 12, 1)), range(300)
    )
    drawn = weather.draw(np.arange(300, 900), range(400), seed=0)[:, ::12, 0]
    assert drawn.mean() == pytest.approx(dry.mean(), rel=0.1)
    # Independent years would give 0.12; the record itself has 0.67.
    assert drawn[:, 1:][drawn[:, :-1]].mean() > 0.5


def test_a_chains_weather_does_not_depend_on_the_batch_or_the_horizon():
    weather = observed_weather(WEATHER)["=1+1"]
    part = weather.draw(MONTHS[:30], range(5, 8), seed=0)
    np.testing.assert_array_equal(part, weather.draw(MONTHS, range(8), seed=0)[5:, :30])
