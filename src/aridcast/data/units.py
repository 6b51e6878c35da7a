"""Declared units → mm a month and °C."""

import re

import numpy as np

from aridcast.errors import InputError

AMOUNTS = ("precipitation", "pet", "balance")
TEMPERATURES = ("temperature", "tmin", "tmax")

# mm in one unit, and whether that is a day's rather than a month's.
_WATER = {
    **dict.fromkeys(("mm", "mm/month", "mm/mon", "kg/m2", "kg/m2/month"), (1, False)),
    **dict.fromkeys(("mm/day", "mm/d", "kg/m2/day", "kg/m2/d"), (1, True)),
    **dict.fromkeys(("mm/s", "kg/m2/s"), (86_400, True)),
    **dict.fromkeys(("mm/h", "mm/hr"), (24, True)),
    **dict.fromkeys(("in", "inch", "inches"), (25.4, False)),
    "cm": (10, False),
    "m": (1000, False),
    **dict.fromkeys(("m/day", "m/d"), (1000, True)),
    "m/s": (86_400_000, True),
}
# The value at 0 °C, and the size of a degree Celsius.
_HEAT = {
    **dict.fromkeys(("c", "celsius"), (0, 1)),
    **dict.fromkeys(("k", "kelvin"), (273.15, 1)),
    **dict.fromkeys(("f", "fahrenheit"), (32, 1.8)),
}


def converted(variable: str, values: np.ndarray, unit: str | None, days: np.ndarray) -> np.ndarray:
    """``days`` is how many each value covers. Other variables have no unit."""
    if unit and variable in AMOUNTS:
        return _in_millimetres(values, unit, days)
    return _in_celsius(values, unit) if unit and variable in TEMPERATURES else values


def _in_millimetres(values: np.ndarray, unit: str, days: np.ndarray) -> np.ndarray:
    # "kg m-2 s-1" and "kg/m2/s" are one unit.
    spelled = re.sub(r"[\s.]*([a-z]+)[*^]*-(\d)", r"/\1\2", unit.casefold().strip())
    spelled = re.sub(r"(?<=[a-z])1|[\s^]", "", spelled).replace("²", "2")
    if spelled not in _WATER:
        raise InputError(f"Unknown unit of water '{unit}'. There are: {', '.join(_WATER)}.")
    size, daily = _WATER[spelled]
    return values * size * (days if daily else 1)


def _in_celsius(values: np.ndarray, unit: str) -> np.ndarray:
    spelled = re.sub(r"deg(rees?)?|[°_\s]", "", unit.casefold())
    if spelled not in _HEAT:
        raise InputError(f"Unknown unit of temperature '{unit}'. There are: C, K, F.")
    zero, degree = _HEAT[spelled]
    return (values - zero) / degree
