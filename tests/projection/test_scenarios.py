import numpy as np

from aridcast.data.months import january
from aridcast.projection.scenarios import apply_scenario
from aridcast.settings import Scenario


def test_change_ramps_to_its_year_whatever_the_horizon_then_holds():
    scenario = Scenario(name="hot", warming=2.8, rain_percent=-15)
    months = np.arange(january(2025), january(2061))
    weather = np.tile([20.0, 100.0], (1, len(months), 1))
    changed = apply_scenario(scenario, weather, ("temperature", "precipitation"), months, months[0])
    ramp = np.concatenate([np.linspace(0, 1, 312), np.ones(120)])
    np.testing.assert_allclose(changed[0], np.column_stack([20 + 2.8 * ramp, 100 - 15 * ramp]))
