"""A small soil-moisture and growth model that makes the simulated sample.

Its constants and random streams are fixed: methods are scored against its true response to
climate, which is the difference between two calls of ``respond`` with one seed.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates, january

LAST_YEAR = 2024


@dataclass(frozen=True)
class Site:
    name: str
    annual_rain: float  # mm
    mean_temperature: float  # °C
    soil_capacity: float  # mm
    bare_evi: float
    full_cover_evi: float


SITES = (
    Site("Simulated foothills", 560, 17.5, 330, 0.110, 0.56),
    Site("Simulated plain", 440, 19.0, 290, 0.095, 0.53),
    Site("Simulated steppe", 340, 20.5, 240, 0.085, 0.50),
)

# January to December: a winter-rain climate.
RAIN_SHARE = np.array([19, 17, 18, 13, 6, 0.3, 0.1, 0.1, 0.5, 3, 9, 14]) / 100
TEMPERATURE_CYCLE = -13 * np.cos(2 * np.pi * (np.arange(12) - 0.3) / 12)
DAYLIGHT = 1 - 0.3 * np.cos(2 * np.pi * (np.arange(12) + 0.8) / 12)


def draw_weather(years: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Rain and temperature as (site, month) from a January, with no trend."""
    # RandomState's stream is frozen across NumPy versions.
    random = np.random.RandomState([seed, 0])
    months = np.arange(12 * years)
    shape = (len(SITES), len(months))

    wet_year = _persistent(random.standard_normal(years + 1), 0.25)[(months + 4) // 12]
    storms = random.gamma(5, 1 / 5, len(months)) * random.gamma(25, 1 / 25, shape)
    usual_rain = np.outer([site.annual_rain for site in SITES], RAIN_SHARE[months % 12])
    rain = usual_rain * storms * np.exp(0.24 * wet_year - 0.24**2 / 2)

    warm_spell = 1.4 * _persistent(random.standard_normal(len(months)), 0.4)
    usual_temperature = np.add.outer(
        [site.mean_temperature for site in SITES], TEMPERATURE_CYCLE[months % 12]
    )
    return rain, usual_temperature + warm_spell + 0.3 * random.standard_normal(shape)


def respond(rain: np.ndarray, temperature: np.ndarray, seed: int) -> np.ndarray:
    """Measured EVI under the given weather. The seed fixes all that weather does not explain."""
    random = np.random.RandomState([seed, 1])
    vigour = np.exp(0.35 * _persistent(random.standard_normal(rain.shape[::-1]), 0.9))
    sensor = random.standard_normal(rain.shape[::-1])
    capacity = np.array([site.soil_capacity for site in SITES])
    bare = np.array([site.bare_evi for site in SITES])
    full = np.array([site.full_cover_evi for site in SITES])

    soil, cover = 0.25 * capacity, np.full(len(SITES), 0.05)
    evi = np.empty(rain.shape)
    for month, (water, heat) in enumerate(zip(rain.T, temperature.T, strict=True)):
        daylight = DAYLIGHT[month % 12]
        # Plants answer to the water stored before this month's rain as much as to the rain.
        wetness = np.minimum(soil + 0.5 * water, capacity) / capacity
        demand = daylight * (20 + 0.3 * np.maximum(heat, 0) ** 2)
        soil = np.minimum(soil + water, capacity) * np.exp(-demand * (0.6 + cover) / capacity)

        moisture = wetness**3 / (wetness**3 + 0.6**3)
        warmth = np.exp(-(((heat - 16) / 11) ** 2))
        growth = np.minimum(0.6 * moisture * warmth * daylight * vigour[month], 1)
        browning = 0.25 + 0.6 * (1 - moisture) / (1 + np.exp((19 - heat) / 2.5))
        cover = cover * (1 - browning) + growth * (1 - cover)
        evi[:, month] = bare + (full - bare) * cover + (0.006 + 0.04 * cover) * sensor[month]
    return evi


def simulated_sample(years: int = 16, seed: int = 0) -> pd.DataFrame:
    """A long table of simulated EVI, rain and temperature that ends in December 2024."""
    rain, temperature = draw_weather(years, seed)
    dates = as_dates(np.arange(january(LAST_YEAR + 1 - years), january(LAST_YEAR + 1)))
    return pd.DataFrame(
        {
            "date": np.tile(dates, len(SITES)),
            "region": np.repeat([site.name for site in SITES], len(dates)),
            "evi": respond(rain, temperature, seed).ravel().round(4),
            "precipitation": rain.ravel().round(1),
            "temperature": temperature.ravel().round(2),
        }
    )


def _persistent(noise: np.ndarray, correlation: float) -> np.ndarray:
    """A unit-variance AR(1) process along the first axis."""
    process = noise.copy()
    for step in range(1, len(noise)):
        process[step] = correlation * process[step - 1] + np.sqrt(1 - correlation**2) * noise[step]
    return process
