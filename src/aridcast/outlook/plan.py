"""A forecast's chains, and their run."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from aridcast.data.panel import Panel
from aridcast.evaluation.intervals import SIGMAS
from aridcast.indices.standardise import BOUND
from aridcast.models.chains import Start
from aridcast.models.forecaster import Forecaster
from aridcast.outlook.drought import DroughtForecast
from aridcast.outlook.rain_outlook import RainOutlook
from aridcast.outlook.vegetation import SEASON_COLUMNS, VegetationForecast
from aridcast.settings import LEADS, Study


def make_outlook(
    model: Forecaster,
    record: Panel,
    recent: Panel,
    rain: RainOutlook,
    study: Study,
    predict: Callable[[Forecaster, Sequence[Start]], list[np.ndarray]],
) -> dict[str, pd.DataFrame]:
    """Tables by file name."""
    starts, weights = zip(*(rain.start(r, recent, record) for r in recent.series), strict=True)
    paths = predict(model, starts)

    regions: list[DroughtForecast | VegetationForecast] = []
    for start, weight, path in zip(starts, weights, paths, strict=True):
        own = (start.region, recent.variables, start.series, record.series[start.region])
        common = (*own, weight @ path, model, SIGMAS[study.intervals])
        if study.drought:
            regions.append(DroughtForecast(*common, BOUND if record.index_fit else np.inf))
        else:
            regions.append(VegetationForecast(*common, weight[1:] @ path[1:]))

    horizon = study.horizon or LEADS
    tables = {
        "forecast": pd.concat((r.monthly()[:horizon] for r in regions), ignore_index=True),
        "status": pd.DataFrame(region.status() for region in regions),
        "forecast_skill": pd.DataFrame(model.backtest.by_lead),
    }
    if not study.drought:
        seasons = (s for r in regions if isinstance(r, VegetationForecast) for s in r.seasons())
        tables["seasons"] = pd.DataFrame(seasons, columns=SEASON_COLUMNS)
    return tables
