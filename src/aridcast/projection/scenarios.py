"""What a scenario does to the weather."""

from collections.abc import Sequence

import numpy as np

from aridcast.data.months import january
from aridcast.errors import InputError
from aridcast.settings import Scenario


def check_scenario(scenario: Scenario, drivers: Sequence[str], first_month: int) -> None:
    changes = {"temperature": scenario.warming, "precipitation": scenario.rain_percent}
    for driver, change in changes.items():
        if change and driver not in drivers:
            raise InputError(
                f"Scenario '{scenario.name}' changes the {driver}, which is not one of the model's "
                "drivers. Add the driver, or choose other scenarios (none: --set scenarios=[])."
            )
    if _full_month(scenario) <= first_month:
        raise InputError(
            f"Scenario '{scenario.name}' reaches its change by {scenario.by}, which must be after "
            "the end of the record."
        )


def apply_scenario(
    scenario: Scenario,
    weather: np.ndarray,
    drivers: Sequence[str],
    months: np.ndarray,
    first_month: int,
) -> np.ndarray:
    """The change is nil in ``first_month``, whole in December of its year, and then stays."""
    ramp = np.interp(months, (first_month, _full_month(scenario)), (0, 1))
    weather = weather.copy()
    if scenario.rain_percent:
        weather[..., drivers.index("precipitation")] *= 1 + ramp * scenario.rain_percent / 100
    if scenario.warming:
        weather[..., drivers.index("temperature")] += ramp * scenario.warming
    return weather


def _full_month(scenario: Scenario) -> int:
    return january(scenario.by + 1) - 1
