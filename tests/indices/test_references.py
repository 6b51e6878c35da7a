"""Against stored outputs of R's SPEI 1.8.1 and of climate_indices."""

import numpy as np
import pandas as pd
import pytest
from helpers import real_file

import aridcast
from aridcast.indices import pet
from aridcast.indices.standardise import BOUND

WICHITA = 37.6475


@pytest.fixture(scope="module")
def r():
    return pd.read_csv(real_file("r_spei_wichita.csv", "reference"))


def assert_matches(ours, theirs, tolerance):
    assert (ours.isna() == theirs.isna()).all()
    np.testing.assert_allclose(ours, theirs.clip(-BOUND, BOUND), atol=tolerance, rtol=0)


@pytest.mark.parametrize("given", ["balance", "pet", "temperature"])
def test_spei_matches_r(r, given):
    weather = r.assign(
        balance=r.PRCP - r.thornthwaite_out, pet=r.thornthwaite_out, temperature=r.TMED
    )
    table = aridcast.spei(weather[["date", "PRCP", given]], [1, 12], latitude=WICHITA).table
    assert_matches(table.spei_1, r.spei_1_vector, 1e-6)
    assert_matches(table.spei_12, r.spei_12_vector, 1e-6)


def test_calibration_period_matches_r(r):
    weather = r[["date", "PRCP"]].assign(pet=r.thornthwaite_out)
    table = aridcast.spei(weather, 12, calibration="1989-2004").table
    assert_matches(table.spei_12, r.spei_refst_refend, 1e-6)


def test_hargreaves_matches_r_and_is_preferred(r):
    ours = pet.hargreaves(r.TMIN.to_numpy()[None], r.TMAX.to_numpy()[None], 0, np.array([WICHITA]))
    np.testing.assert_allclose(ours[0], r.hargreaves_out_lat, atol=1e-6)
    assert aridcast.spei(r, 1, latitude=WICHITA).fit.method == "hargreaves"


def test_spi_matches_r_in_calendar_months_that_always_had_rain(r):
    table = aridcast.spei(r, [1, 12], index="spi").table
    assert_matches(table.spi_12, r.spi_12_vector, 1e-4)
    # R leaves the zeros' share out of its probabilities, and gives minus infinity for a zero.
    always_wet = r.groupby("MONTH").PRCP.transform("min") > 0
    assert_matches(table.spi_1[always_wet], r.spi_1_vector[always_wet], 1e-4)
    assert table.spi_1[r.PRCP == 0].between(-2.2, -1.8).all()


def test_thornthwaite_and_spi_are_near_those_of_climate_indices():
    theirs = pd.read_csv(real_file("climate_indices_fixture.csv", "reference"))
    temperature = theirs.temp_celsius.to_numpy()[None]
    heat = pet.heat_index(np.nanmean(temperature.reshape(1, -1, 12), axis=1))
    ours = pet.thornthwaite(temperature, 0, np.array([25.2292]), heat)[0]
    # It counts leap days, and averages the daylight over the month.
    difference = (ours / theirs.pet_thornthwaite - 1).abs()
    assert difference.median() < 0.005
    assert difference.max() < 0.04

    # It fits the gamma by approximate maximum likelihood.
    rain = theirs.rename(columns={"precips_mm_monthly": "precipitation"})
    difference = (aridcast.spei(rain, 6, index="spi").table.spi_6 - theirs.spi_06_gamma).abs()
    assert difference.mean() < 0.02
    assert difference.max() < 0.2
