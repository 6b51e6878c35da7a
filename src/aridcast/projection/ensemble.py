"""What is kept of one region's chains under one scenario."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from aridcast.projection.analyses import LATE_YEARS


@dataclass(frozen=True, eq=False)
class Ensemble:
    """``caveats`` goes in every row of its tables. Each chain's ``loss`` ranks the regions."""

    region: str
    scenario: str
    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any]
    caveats: dict[str, Any]
    loss: np.ndarray
    device: str
    times: tuple[float, float]


def late_period(years: np.ndarray) -> str:
    return f"{years[-LATE_YEARS:][0]}-{years[-1]}"
