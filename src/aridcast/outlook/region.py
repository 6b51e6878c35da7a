"""One region's forecast distribution, whichever the target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.data.panel import Series
from aridcast.models.forecaster import Forecaster


@dataclass(frozen=True, eq=False)
class RegionForecast:
    """``path`` is the forecast at every lead. ``record`` is what the model was registered with."""

    region: str
    variables: tuple[str, ...]
    recent: Series
    record: Series
    path: np.ndarray
    forecaster: Forecaster
    sigmas: float

    @cached_property
    def months(self) -> np.ndarray:
        return self.recent.end + np.arange(len(self.path))

    @cached_property
    def spread(self) -> np.ndarray:
        return self.forecaster.error_spread(self.region)[
            np.arange(len(self.path)), self.months % 12
        ]

    def band(self, lowest: float, highest: float) -> pd.DataFrame:
        reach = self.sigmas * self.spread
        band = np.clip([self.path, self.path - reach, self.path + reach], lowest, highest)
        return pd.DataFrame(
            {
                "date": as_dates(self.months),
                "region": self.region,
                "lead": 1 + np.arange(len(self.path)),
                **dict(zip(("mean", "lower", "upper"), band, strict=True)),
                "skill": self.forecaster.backtest.region_skill[self.region][: len(self.path)],
            }
        )

    def last_month(self) -> dict[str, object]:
        date = as_dates(np.array(self.recent.end - 1))[()]
        return {"date": date, "region": self.region, "observed": self.recent.values[-1, 0]}
