import numpy as np
import pytest
from helpers import panel_of, small_record

from aridcast import InputError
from aridcast.outlook.rain_outlook import RainOutlook

PANEL = panel_of(small_record())
REGION = "=1+1"


@pytest.mark.parametrize(
    "given",
    [
        (50, 30, 20),
        "0.5, 0.3, 0.2",
        ["50%,30%,20%"],
        {REGION: np.array([0.5, 0.3, 0.2])},
        ["=1+1=50,30,20", "33,33,33"],
    ],
)
def test_spellings_of_one_outlook(given):
    assert RainOutlook.of(given, 3, PANEL).chances[REGION] == pytest.approx([0.5, 0.3, 0.2])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("50,50", "add up to 100"),
        ("50,30,30", "add up to 100"),
        ("120,-10,-10", "add up to 100"),
        ("dry", "add up to 100"),
        ("nan,0,0", "add up to 100"),
        (["Erbil=50,30,20"], "names 'Erbil'"),
        (["50,30,20", "20,30,50"], "one rain outlook for each region"),
    ],
)
def test_bad_outlook_names_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        RainOutlook.of(given, 3, PANEL)


def test_outlook_needs_a_model_that_reads_rain():
    with pytest.raises(InputError, match="precipitation among its drivers"):
        RainOutlook.of("50,30,20", 3, panel_of(small_record(), drivers=["temperature"]))


def test_certain_drought_weights_the_driest_third_of_the_years_and_even_odds_nothing():
    start, weights = RainOutlook.of("100,0,0", 3, PANEL).start(REGION, PANEL, PANEL)
    winters = PANEL.series[REGION].values[:, 1].reshape(9, 12)[:, :3].sum(axis=1)
    assert start.weather[1:, :3, 0].sum(axis=1) == pytest.approx(np.sort(winters))
    assert np.isfinite(start.weather).sum() == 9 * 3
    assert weights == pytest.approx([1, *[1 / 3 - 1 / 9] * 3, *[-1 / 9] * 6])

    _, even = RainOutlook.of("33,33,33", 3, PANEL).start(REGION, PANEL, PANEL)
    assert even[1:] == pytest.approx(0, abs=1e-12)
