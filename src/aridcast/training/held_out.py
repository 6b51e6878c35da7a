"""What a fit predicts for the months that it did not see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aridcast.data.panel import Panel
from aridcast.features.draws import Stream, chain_generators
from aridcast.features.folds import FINAL, Fold
from aridcast.features.weather import earlier_years
from aridcast.models.chains import Chains, Network, Start
from aridcast.models.fitted import RegionFit
from aridcast.settings import Study

MOST_SHUFFLES = 10
# The first and last of each group, in months before the one predicted.
LAG_GROUPS = {
    "all": (1, None),
    "1": (1, 1),
    "2": (2, 2),
    "3": (3, 3),
    "4 to 6": (4, 6),
    "7 to 12": (7, 12),
    "13 and more": (13, None),
}


class Predictions(NamedTuple):
    """A row for each region and origin, in the order of ``Fold.origins``. NaN where not made."""

    leads: np.ndarray  # (row, lead), in usual weather
    hindcast: np.ndarray  # (row, weather): running free from the fold's start; observed one first
    permuted: np.ndarray  # (row, variable, lag group, repeat), one month ahead

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class HeldOut(NamedTuple):
    """A fit, put to work on its fold."""

    fits: dict[str, RegionFit]
    network: Network | None
    window: int
    panel: Panel
    fold: Fold

    def predictions(self, shuffles: int, study: Study) -> Predictions:
        permutations = study.cv.permutations
        leads = np.concatenate(self._chains(self._starts(study.leads)).run(self.network))
        if not np.isfinite(leads).all():
            raise FloatingPointError("a prediction was not finite")
        hindcast = np.full((len(leads), 1 + MOST_SHUFFLES), np.nan)
        shape = (len(leads), len(self.panel.variables), len(LAG_GROUPS), permutations)
        permuted = np.full(shape, np.nan, np.float32)
        # Given its weather, SPEI is arithmetic: a hindcast would test nothing.
        if self.fold.name != FINAL and not study.drought:
            hindcast[:, : 1 + shuffles] = self._hindcast(shuffles)
            for repeat in range(permutations):
                permuted[..., repeat] = self._permuted(repeat, study.seed)
        return Predictions(leads, hindcast, permuted)

    def _starts(self, steps: int) -> list[Start]:
        return [
            Start.in_usual_weather(r, s, np.concatenate([*self.fold.origins(s).values()]), steps)
            for r, s in self.panel.series.items()
        ]

    def _chains(self, starts: Sequence[Start]) -> Chains:
        return Chains(self.fits, starts, self.window)

    def _hindcast(self, shuffles: int) -> np.ndarray:
        """A shuffle gives the fold the weather of training years instead of its own."""
        months, starts = np.array(self.fold.scored["cv"]), []
        for region, series in self.panel.series.items():
            seen = range(series.start, self.fold.fit_end)
            others = earlier_years(months, seen, np.arange(shuffles)[:, None])
            weather = series.at(np.vstack([months, others]))[..., 1:]
            starts.append(Start(region, series, np.full(len(weather), months[0]), weather))
        paths = self._chains(starts).run(self.network)
        return np.concatenate(
            [path.T[months < start.series.end] for start, path in zip(starts, paths, strict=True)]
        )

    def _permuted(self, repeat: int, seed: int) -> np.ndarray:
        """Some lags of one variable come from the same season of a random training year."""
        starts, others = self._starts(1), []
        for start in starts:
            [random] = chain_generators(
                seed, Stream.PERMUTATIONS, range(repeat, repeat + 1), start.region
            )
            # Not the first year, whose past is unknown.
            seen = range(start.series.start + 12, self.fold.fit_end)
            steps_back = random.integers(len(seen) // 12, size=len(start.origins))
            others.append(start._replace(origins=earlier_years(start.origins, seen, steps_back)))
        chains, donors = self._chains(starts), self._chains(others).features
        own, now = chains.features.copy(), chains.lookback

        permuted = np.empty((len(own), len(self.panel.variables), len(LAG_GROUPS)))
        for variable in range(permuted.shape[1]):
            for group, (first, last) in enumerate(LAG_GROUPS.values()):
                cells = np.s_[:, max(now - (last or now), 0) : max(now - first + 1, 0), variable]
                chains.features[cells] = donors[cells]
                permuted[:, variable, group] = np.concatenate(chains.run(self.network))[:, 0]
                chains.features[cells] = own[cells]
        return permuted
