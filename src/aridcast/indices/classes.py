"""The SPEI paper's six classes."""

import numpy as np

CLASSES = ("extreme", "severe", "moderate", "mild", "no_drought", "wet")
# Each belongs to the class above it, except -2.
LIMITS = (-2.0, -1.5, -1.0, -0.5, 0.5)
MODERATE_OR_WORSE = -1.0
SEVERE_OR_WORSE = -1.5


def classify(index: np.ndarray) -> np.ndarray:
    """Class names; a gap has none."""
    position = np.where(index == LIMITS[0], 0, np.searchsorted(LIMITS, index, side="right"))
    return np.array([*CLASSES, None])[np.where(np.isnan(index), -1, position)]
