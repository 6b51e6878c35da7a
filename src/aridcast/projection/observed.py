"""The observed years that projections are measured against."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from aridcast.data.panel import Panel
from aridcast.errors import InputError
from aridcast.features.transform import Transform
from aridcast.projection.analyses import yearly_figures
from aridcast.settings import Projection

LEAST_MEASURED_MONTHS = 6
LEAST_YEARS = 3
YEARLY_FIGURES = ["year", "mean", "peak_month", "peak", "january_june_sum"]


@dataclass(frozen=True, eq=False)
class Observed:
    """Nothing is held out here, so gaps are filled from all years.

    ``years`` has the yearly figures by region; ``regions`` has each region's mean, the standard
    deviation of its annual means, and its drought year with that year's mean and anomaly.
    """

    filled: dict[str, np.ndarray]  # the target
    years: pd.DataFrame
    regions: pd.DataFrame

    @classmethod
    def of(cls, panel: Panel, settings: Projection) -> Self:
        filled, tables = {}, []
        for region, series in panel.series.items():
            filled[region] = Transform.fit(series, series.end).fill(series)[:, 0]
            table = yearly_figures(filled[region][None], series.start)[YEARLY_FIGURES]
            measured = series.observed(panel.span) // 12
            table = table[[(measured == y).sum() >= LEAST_MEASURED_MONTHS for y in table.year]]
            if len(table) < LEAST_YEARS:
                raise InputError(
                    f"{region} has {len(table)} whole years of measurements; a projection needs "
                    f"{LEAST_YEARS}."
                )
            tables.append(table.assign(region=region))
        years = pd.concat(tables, ignore_index=True)
        return cls(filled, years, _by_region(years, settings))


def _by_region(years: pd.DataFrame, settings: Projection) -> pd.DataFrame:
    means = years.pivot(index="year", columns="region", values="mean")
    year = drought_year = settings.drought_year
    if not year and not settings.varies:
        # The EVI paper takes one year for all its regions.
        year = ((means - means.mean()) / means.std()).fillna(0).mean(axis=1).idxmin()
    rows = []
    for region, annual in means.items():
        annual = annual.dropna()
        if drought_year and year not in annual:
            raise InputError(f"projection.drought_year: {region} has no whole year {year}.")
        worst = year if year and year in annual else annual.idxmin()
        rows.append(
            {
                "region": region,
                "observed_mean": annual.mean(),
                "observed_sd": annual.std(),
                "drought_year": worst,
                "drought_threshold": annual[worst],
                "drought_anomaly_percent": 100 * (annual[worst] / annual.mean() - 1),
            }
        )
    return pd.DataFrame(rows).set_index("region")
