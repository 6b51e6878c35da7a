"""Potential evapotranspiration in mm a month.

Arrays are (series, month) from the month ``start``; latitudes are in degrees, one for each series.
Every year has 365 days, so that a leap day is no drought.
"""

import numpy as np

DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
_MID_MONTH = DAYS.cumsum() - DAYS + 15


def heat_index(usual_temperature: np.ndarray) -> np.ndarray:
    """Thornthwaite's, from (series, calendar month) means in °C."""
    return ((usual_temperature.clip(0) / 5) ** 1.514).sum(axis=-1)


def thornthwaite(
    temperature: np.ndarray, start: int, latitude: np.ndarray, heat: np.ndarray
) -> np.ndarray:
    """Thornthwaite (1948). It is zero in frost, and where no month is usually above freezing."""
    declination = 0.4093 * np.sin(2 * np.pi * _MID_MONTH / 365 - 1.405)
    daylight = _sunset_angle(latitude, declination) * 2 / np.pi * DAYS / 30
    heat = heat[:, None]
    exponent = np.polyval([6.75e-7, -7.71e-5, 1.792e-2, 0.49239], heat)
    warmth = 10 * temperature.clip(0) / np.where(heat == 0, np.inf, heat)
    return 16 * _monthly(daylight, start, temperature) * warmth**exponent


def hargreaves(tmin: np.ndarray, tmax: np.ndarray, start: int, latitude: np.ndarray) -> np.ndarray:
    """Hargreaves (1994), from the month's means of the daily minimum and maximum in °C."""
    declination = 0.409 * np.sin(0.0172 * _MID_MONTH - 1.39)
    sunset, place = _sunset_angle(latitude, declination), np.radians(latitude)[:, None]
    height = sunset * np.sin(place) * np.sin(declination)
    height += np.cos(place) * np.cos(declination) * np.sin(sunset)
    radiation = 37.6 * (1 + 0.033 * np.cos(0.0172 * _MID_MONTH)) * height  # MJ per m² a day
    drive = ((tmin + tmax) / 2 + 17.8).clip(0) * np.sqrt(tmax - tmin)
    return 0.0023 * 0.408 * _monthly(radiation.clip(0) * DAYS, start, tmin) * drive


def _sunset_angle(latitude: np.ndarray, declination: np.ndarray) -> np.ndarray:
    """(series, calendar month). The clip is polar night and day."""
    return np.arccos(np.clip(-np.tan(np.radians(latitude))[:, None] * np.tan(declination), -1, 1))


def _monthly(by_calendar_month: np.ndarray, start: int, like: np.ndarray) -> np.ndarray:
    return by_calendar_month[:, (start + np.arange(like.shape[-1])) % 12]
