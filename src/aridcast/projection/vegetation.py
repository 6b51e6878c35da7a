"""The ensembles of a vegetation projection."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from aridcast.data.quality import INDEX_RANGE
from aridcast.errors import NoModelError
from aridcast.features.normals import Normals
from aridcast.features.seasons import growing_seasons
from aridcast.models.forecaster import Forecaster
from aridcast.projection import analyses
from aridcast.projection.analyses import LATE_YEARS, annual_means, decade_means, late_mean
from aridcast.projection.bands import band, chance, in_percent, relative_change
from aridcast.projection.effects import DETERMINED, Forced, effect_bands, spread_shares, verdict
from aridcast.projection.ensemble import Ensemble, late_period
from aridcast.projection.observed import Observed
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.rollouts import RegionPaths, Rollouts
from aridcast.projection.scenarios.change import Change
from aridcast.settings import BASELINE, OBSERVED

ONE_IN_TEN = 0.1
RAIN_ONLY = "excludes warming"


def vegetation_ensembles(
    plan: ProjectionPlan, observed: Observed, forecaster: Forecaster, running: Rollouts
) -> Iterator[list[Ensemble]]:
    """For each region, the ensembles of its scenarios."""
    for paths in running.run(plan, forecaster):
        region = _Region(plan, observed, forecaster, paths.chains.region, paths)
        yield [region.ensemble(*scenario) for scenario in paths.chains.changes.items()]


def observed_tables(plan: ProjectionPlan, observed: Observed) -> dict[str, pd.DataFrame]:
    """The record's own rows, for the tables that have them."""
    seasons = [
        table[["year", "season", "total", "peak", "peak_month"]].assign(region=region)
        for region, series in plan.history.series.items()
        for table in analyses.seasonal_figures(
            observed.filled[region][None], series.start, _seasons(plan, region)
        )
    ]
    tables = {"annual": observed.years} | (
        {"growing_seasons": pd.concat(seasons)} if seasons else {}
    )
    return {name: table.assign(scenario=OBSERVED) for name, table in tables.items()}


def _seasons(plan: ProjectionPlan, region: str) -> list[range]:
    return growing_seasons(Normals.of(plan.history.series[region], plan.history.target).smoothed)


@dataclass(frozen=True, eq=False)
class _Region:
    plan: ProjectionPlan
    observed: Observed
    forecaster: Forecaster
    name: str
    paths: RegionPaths

    @cached_property
    def _start(self) -> int:
        return self.plan.history.series[self.name].end

    @cached_property
    def _baseline(self) -> np.ndarray:
        return self.paths.under(self.paths.chains.changes[BASELINE])

    @cached_property
    def _years(self) -> np.ndarray:
        return analyses.whole_years(self._baseline, self._start)[0]

    @cached_property
    def _usual(self) -> np.ndarray:
        return annual_means(self._baseline, self._start)

    @cached_property
    def _reference(self) -> dict[str, Any]:
        return dict(self.observed.regions.to_dict("index")[self.name])

    @cached_property
    def _threshold(self) -> float:
        settings = self.plan.study.projection
        # Without varied weather, the baseline has no dry years to take a tenth of.
        if settings.drought_year or not settings.varies:
            return self._reference["drought_threshold"]
        return float(np.quantile(self._usual, ONE_IN_TEN))

    @cached_property
    def _seasons(self) -> list[range]:
        return _seasons(self.plan, self.name)

    def ensemble(self, scenario: str, change: Change) -> Ensemble:
        fit = next(iter(self.forecaster.members.values())).regions[self.name]
        trained_on = self.plan.weather.series[self.name].before(fit.transform.fit_end)
        forced = Forced.of(change, self.plan.climate[self.name], trained_on)
        effects = self._effects(change, forced)
        excluded = any(e["effect"] == "warming" and e["verdict"] != DETERMINED for e in effects)
        paths = self.paths.under(change.rain_only if excluded else change)
        if not (np.abs(np.median(paths, axis=0)) < INDEX_RANGE[1]).all():
            raise NoModelError(
                f"{self.forecaster.recipe.name} cannot project {self.name}: fed its own output "
                f"under '{scenario}', it leaves the index's range."
            )

        late, usual = late_mean(paths, self._start), late_mean(self._baseline, self._start)
        summary = self._summary(paths) | asdict(forced) | self._shares(change, late - usual)
        caveats = {
            "headline": RAIN_ONLY if excluded else "whole change" if change.key else "no change",
            "beyond_range_sd": summary.pop("beyond_range_sd"),
            "hindcast_skill": self.forecaster.backtest.hindcast.get("skill", np.nan),
        }
        tables = self._tables(paths) | {"effects": pd.DataFrame(effects)}
        loss, ran = in_percent(usual - late, usual), (self.paths.device, self.paths.times)
        return Ensemble(self.name, scenario, tables, summary | self._reference, caveats, loss, *ran)

    def _effects(self, change: Change, forced: Forced) -> list[dict[str, Any]]:
        """Rain acts first and warming on top of it, so that the two add up."""
        if not (refits := self.paths.chains.refits):
            return []
        steps = self._baseline, self.paths.under(change.rain_only), self.paths.under(change)
        late = np.array([late_mean(paths, self._start) for paths in steps])
        rain, warming = in_percent(np.diff(late, axis=0), late[0])
        parts = {
            "rain": (rain, change.rain_only.key, forced.rain_beyond_range),
            "warming": (warming, change.warming.any(), forced.temperature_beyond_range),
        }
        rows: list[dict[str, Any]] = [
            {"effect": name, "period": late_period(self._years)}
            | {"verdict": verdict(effect, refits.years, beyond), **effect_bands(effect)}
            for name, (effect, changed, beyond) in parts.items()
            if changed
        ]
        if change.warming.any() and "temperature" not in self.plan.weather.variables:
            rows[-1] |= dict.fromkeys(effect_bands(warming), np.nan)
            rows[-1]["verdict"] = f"not {DETERMINED}: temperature is not a driver"
        return rows

    def _tables(self, paths: np.ndarray) -> dict[str, pd.DataFrame]:
        start, years, annual = self._start, self._years, annual_means(paths, self._start)
        worst, decades = self._reference["drought_threshold"], decade_means(years, annual)
        dry, drier = annual < self._threshold, annual < worst
        columns: dict[str, dict[str, Any]] = {
            "projection": analyses.monthly_band(paths, start, self.plan.study.intervals)
            | relative_change(paths, self._baseline),
            "drought_risk": {"year": years, **chance(dry), "threshold": self._threshold}
            | chance(drier, "probability_worst_year")
            | {"worst_year": self._reference["drought_year"], "worst_year_mean": worst},
            "annual": dict(analyses.yearly_figures(paths, start))
            | relative_change(annual, self._usual),
            "decades": analyses.decade_labels(years)
            | band(decades)
            | relative_change(decades, decade_means(years, self._usual))
            | chance(decade_means(years, dry) > 0, "any_drought")
            | chance(decade_means(years, drier) > 0, "any_below_worst_year"),
        }
        tables = {name: pd.DataFrame(own) for name, own in columns.items()}
        if self._seasons:
            tables["growing_seasons"] = pd.concat(
                analyses.seasonal_figures(paths, start, self._seasons)
            )
        return tables

    def _summary(self, paths: np.ndarray) -> dict[str, Any]:
        annual, reference = annual_means(paths, self._start), self._reference
        dry, drier = annual < self._threshold, annual < reference["drought_threshold"]
        late, usual = late_mean(paths, self._start), late_mean(self._baseline, self._start)
        limit = reference["observed_mean"] - reference["observed_sd"]
        return {
            "mean": annual.mean(),
            "annual_sd": annual.std(axis=0, ddof=1).mean(),
            "drought_probability": dry.mean(),
            "worst_year_probability": drier.mean(),
            "period": late_period(self._years),
            **band(late, "period_mean"),
            **band(in_percent(late - usual, usual), "period_delta_percent"),
            "period_drought_probability": dry[:, -LATE_YEARS:].mean(),
            "period_worst_year_probability": drier[:, -LATE_YEARS:].mean(),
            **analyses.tipping(self._years, annual, limit),
        }

    def _shares(self, change: Change, effect: np.ndarray) -> dict[str, float]:
        none = self.paths.chains.changes[BASELINE]
        calm = (self.paths.under(none, varied=False, errors=errors) for errors in (False, True))
        network, with_errors, whole = (late_mean(p, self._start) for p in (*calm, self._baseline))
        parts = {
            "weather": whole - with_errors,
            "network": network,
            "errors": with_errors - network,
        }
        models = change.models_of(self.plan.chains, self.plan.study.seed)
        return spread_shares(parts, effect, models, rest="network")
