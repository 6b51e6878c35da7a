"""A SPEI forecast as the chances of the drought classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from aridcast.indices.classes import CLASSES, LIMITS, MODERATE_OR_WORSE, classify
from aridcast.outlook.region import RegionForecast


@dataclass(frozen=True, eq=False)
class DroughtForecast(RegionForecast):
    bound: float  # of the index

    def monthly(self) -> pd.DataFrame:
        below = ndtr((np.array([-np.inf, *LIMITS, np.inf])[:, None] - self.path) / self.spread)
        return self.band(-self.bound, self.bound).assign(
            **dict(zip(CLASSES, np.diff(below, axis=0), strict=True)),
            moderate_or_worse=ndtr((MODERATE_OR_WORSE - self.path) / self.spread),
        )

    def status(self) -> dict[str, object]:
        return self.last_month() | {"status": classify(self.recent.values[-1:, 0])[0]}
