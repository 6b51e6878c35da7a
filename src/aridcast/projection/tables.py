"""The ensembles of a projection, gathered into the tables that users read."""

from collections.abc import Sequence

import pandas as pd

from aridcast.projection.analyses import decadal_means, tipping_year, with_change
from aridcast.projection.ensemble import EnsembleResult
from aridcast.projection.observed import Observed
from aridcast.settings import OBSERVED


def projection_tables(
    results: Sequence[EnsembleResult], observed: Observed
) -> dict[str, pd.DataFrame]:
    """Tables by file name."""

    def stacked(part: str) -> pd.DataFrame:
        tables = (
            getattr(r, part).assign(region=r.region, scenario=r.scenario.name) for r in results
        )
        return pd.concat(tables, ignore_index=True)

    annual = with_change(stacked("annual"), "year")
    all_years = pd.concat([observed.years.assign(scenario=OBSERVED), annual], ignore_index=True)
    summary = pd.DataFrame(
        {"region": r.region, "scenario": r.scenario.name} | ensemble_summary(r, observed)
        for r in results
    ).astype({"tipping_year": "Int64"})
    return {
        "projection": _led_by(with_change(stacked("monthly"), "date"), "date"),
        "drought_risk": _led_by(stacked("drought_risk"), "year"),
        "annual": _led_by(all_years, "year"),
        "decades": _led_by(decadal_means(annual), "decade"),
        "projection_summary": summary.join(observed.regions, on="region"),
    }


def ensemble_summary(result: EnsembleResult, observed: Observed) -> dict[str, float | None]:
    reference = observed.regions.loc[result.region]
    annual = result.annual.set_index("year")["mean"]
    return {
        "mean": annual.mean(),
        "drought_probability": result.drought_risk.probability.mean(),
        "tipping_year": tipping_year(annual, reference.observed_mean, reference.observed_sd),
    }


def _led_by(table: pd.DataFrame, time: str) -> pd.DataFrame:
    keys = [time, "region", "scenario"]
    return table[keys + [column for column in table if column not in keys]]
