"""The ensembles of a drought projection: scenario weather through PET and the historical fit.

No forecast model takes part. Over decades, SPEI is arithmetic on the weather.
"""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates, january
from aridcast.data.panel import Panel, Series
from aridcast.indices.classes import SEVERE_OR_WORSE
from aridcast.indices.index_fit import IndexFit
from aridcast.indices.standardise import BOUND, fit_parameters, running_sums, standardise
from aridcast.progress import step_done
from aridcast.projection import analyses
from aridcast.projection.analyses import annual_means, decade_means, late_mean
from aridcast.projection.bands import Columns, band, chance, change
from aridcast.projection.effects import Forced, spread_shares
from aridcast.projection.ensemble import Ensemble, late_period
from aridcast.projection.plan import ProjectionPlan
from aridcast.projection.scenarios.change import Change
from aridcast.settings import BASELINE

# The second response of PET, near that of methods built on the energy balance.
PET_RISE_A_DEGREE = 0.03
CHAINS_A_CHUNK = 1000


def obstacle(name: str, history: Panel) -> str | None:
    """Why a drought model's record cannot be projected, if it cannot."""
    if not history.index_fit or history.index_fit["method"] == "balance":
        known = "a ready water balance" if history.index_fit else "SPEI alone"
        return (
            f"The data of '{name}' are {known}, so there is no weather for a scenario to change. "
            "`aridcast forecast` shows how far ahead it has skill."
        )
    calibrated = january(history.index_fit["calibration"][0] + 1)
    if not history.weather or history.weather.span.start >= calibrated:
        return (
            f"'{name}' was stored without its rain and temperature. Give the whole record with "
            "--data, or run its study again."
        )
    return None


def drought_ensembles(plan: ProjectionPlan) -> Iterator[list[Ensemble]]:
    """For each region, the ensembles of its scenarios."""
    fit = IndexFit.model_validate(plan.history.index_fit)
    for number, name in enumerate(plan.history.series, start=1):
        region, changes = _Region(plan, fit, name), plan.changes(name)
        baseline = region.paths(changes[BASELINE])
        yield [region.ensemble(*scenario, baseline) for scenario in changes.items()]
        step_done("Projecting", number, len(plan.history.series))


class _Paths(NamedTuple):
    """Each is (chain, month)."""

    spei: np.ndarray
    gentle_spei: np.ndarray  # with the second response of PET
    spi: np.ndarray
    balance: np.ndarray
    gentle_balance: np.ndarray


@dataclass(frozen=True, eq=False)
class _Region:
    plan: ProjectionPlan
    fit: IndexFit
    name: str

    @cached_property
    def _record(self) -> Series:
        return self.plan.history.series[self.name]

    @cached_property
    def _weather(self) -> Series:
        return self.plan.weather.series[self.name].before(self._record.end)

    @cached_property
    def _drawn(self) -> np.ndarray:
        plan = self.plan
        return plan.climate[self.name].draw(plan.months(self.name), plan.chains, plan.study.seed)

    @cached_property
    def _parameters(self) -> dict[str, np.ndarray]:
        """SPI is calibrated on the same years as SPEI was."""
        [scale], (first, last) = self.fit.scales, self.fit.calibration
        sums, years = running_sums(self._weather.values.T[:1], scale), range(first, last + 1)
        return {
            "spei": np.array([self.fit.regions[self.name].parameters[scale]]),
            "spi": fit_parameters(sums, self._weather.start, years, "spi"),
        }

    def _index(self, amounts: np.ndarray, index: str) -> np.ndarray:
        """The record's last months complete the first sums."""
        [scale] = self.fit.scales
        past = self._record.values[:, 1] if index == "spei" else self._weather.values[:, 0]
        joined = np.hstack([np.tile(past[-scale:], (len(amounts), 1)), amounts])
        parameters = np.repeat(self._parameters[index], len(amounts), axis=0)
        return standardise(
            running_sums(joined, scale)[:, scale:], self._record.end, parameters, index
        )

    def paths(self, change: Change) -> _Paths:
        chains = self.plan.chains
        shares = (chains[first : first + CHAINS_A_CHUNK] for first in chains[::CHAINS_A_CHUNK])
        chunks = zip(*(self._chunk(change, share) for share in shares), strict=True)
        return _Paths(*map(np.concatenate, chunks))

    def _chunk(self, change: Change, chains: range) -> _Paths:
        drawn, seed = self._drawn[chains.start : chains.stop], self.plan.study.seed
        changed = change.apply(drawn, self.plan.weather.variables, chains, seed)
        unchanged, warmed = (
            self.fit.demand(self.name, [*np.moveaxis(weather, -1, 0)[1:]], self._record.end)
            for weather in (drawn, changed)
        )
        rain, warming = changed[..., 0], change.warming[change.models_of(chains, seed)]
        gentle = rain - unchanged * (1 + PET_RISE_A_DEGREE) ** warming
        # The data's own PET has no formula to warm.
        balance = gentle if self.fit.method == "pet" else rain - warmed
        indices = (
            self._index(balance, "spei"),
            self._index(gentle, "spei"),
            self._index(rain, "spi"),
        )
        return _Paths(*(values.astype(np.float32) for values in (*indices, balance, gentle)))

    def ensemble(self, scenario: str, own: Change, baseline: _Paths) -> Ensemble:
        started, start = time.time(), self._record.end
        paths = self.paths(own) if own.key else baseline
        years = analyses.whole_years(paths.spei, start)[0]
        by_year = self._by_year(paths, baseline)
        severe, usual = by_year["severe_share"], annual_means(baseline.spei, start)
        by_decade = {name: decade_means(years, values) for name, values in by_year.items()}
        columns: dict[str, dict[str, Any]] = {
            "projection": {"date": as_dates(self.plan.months(self.name))}
            | band(paths.spei)
            | change(paths.spei, baseline.spei),
            "drought_risk": {"year": years, **chance(severe), "threshold": SEVERE_OR_WORSE}
            | {name: by_year[name].mean(axis=0) for name in list(by_year)[2:]},
            "annual": {"year": years, **_bands(by_year), **change(by_year[""], usual)},
            "decades": analyses.decade_labels(years)
            | _bands(by_decade)
            | change(by_decade[""], decade_means(years, usual))
            | chance(by_decade["severe_share"] > 0, "any_drought"),
        }

        late, before = (late_mean(each.spei, start) for each in (paths, baseline))
        in_period = {n: v[:, -analyses.LATE_YEARS :].mean(axis=1) for n, v in by_year.items()}
        models = own.models_of(self.plan.chains, self.plan.study.seed)
        calibrated = self._weather.before(january(self.fit.calibration[1] + 1))
        summary = {
            "mean": by_year[""].mean(),
            "drought_probability": severe.mean(),
            "period": late_period(years),
            **_bands({f"period_{name or 'mean'}": values for name, values in in_period.items()}),
            **asdict(Forced.of(own, self.plan.climate[self.name], calibrated)),
            **spread_shares({"weather": before}, late - before, models, rest="weather"),
            **self._observed,
        }
        caveats = {
            "calibration": "{}-{}".format(*self.fit.calibration),
            "pet": self.fit.method,
            "beyond_range_sd": summary.pop("beyond_range_sd"),
        }
        tables = {name: pd.DataFrame(values) for name, values in columns.items()}
        ran = "cpu", (started, time.time())
        return Ensemble(self.name, scenario, tables, summary, caveats, before - late, *ran)

    def _by_year(self, paths: _Paths, baseline: _Paths) -> Columns:
        """Each is (chain, year). The one without a name is SPEI itself."""
        monthly = {
            "": paths.spei,
            "severe_share": paths.spei < SEVERE_OR_WORSE,
            "severe_share_gentle_pet": paths.gentle_spei < SEVERE_OR_WORSE,
            "severe_share_spi": paths.spi < SEVERE_OR_WORSE,
            "clipped_share": np.abs(paths.spei) >= np.float32(BOUND),
            "added_deficit_mm": 12 * (baseline.balance - paths.balance),
            "added_deficit_mm_gentle_pet": 12 * (baseline.balance - paths.gentle_balance),
        }
        return {name: annual_means(values, self._record.end) for name, values in monthly.items()}

    @cached_property
    def _observed(self) -> dict[str, float]:
        spei = pd.Series(self._record.values[:, 0], self._record.months).dropna()
        severe, period = spei < SEVERE_OR_WORSE, self.plan.climate[self.name].period
        return {
            "observed_severe_share": severe.mean(),
            "resampled_years_severe_share": severe.loc[period.start : period[-1]].mean(),
        }


def _bands(figures: Columns) -> Columns:
    return {key: v for name, values in figures.items() for key, v in band(values, name).items()}
