import numpy as np
import pytest

from aridcast.indices import pet

MILD = 12 - 10 * np.cos(2 * np.pi * np.arange(12) / 12)[None]


def both(temperature, latitude):
    place = np.array([latitude])
    return (
        pet.thornthwaite(temperature, 0, place, pet.heat_index(temperature))[0],
        pet.hargreaves(temperature - 5, temperature + 5, 0, place)[0],
    )


def test_a_year_of_frost_evaporates_nothing():
    assert both(np.full((1, 12), -5.0), 60)[0].tolist() == [0] * 12
    assert both(np.full((1, 12), -30.0), 60)[1].tolist() == [0] * 12


@pytest.mark.parametrize("latitude", [75, 90, -90])
def test_polar_day_and_night_are_finite(latitude):
    for values in both(MILD, latitude):
        assert np.isfinite(values).all()
        assert values.min() == pytest.approx(0, abs=1e-9)
        assert 0 < values.max() < 400


def test_southern_seasons_mirror_the_northern_ones():
    for north, south in zip(both(MILD, 35), both(np.roll(MILD, 6), -35), strict=True):
        assert np.roll(south / pet.DAYS, 6) == pytest.approx(north / pet.DAYS, rel=0.09)


def test_gap_in_temperature_is_a_gap():
    gappy = np.where(np.arange(12) == 3, np.nan, MILD)
    values = pet.thornthwaite(gappy, 0, np.array([35]), pet.heat_index(MILD))
    assert np.isnan(values[0]).tolist() == np.isnan(gappy[0]).tolist()
