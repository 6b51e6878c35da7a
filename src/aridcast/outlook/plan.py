"""A forecast's chains, and their run."""

from concurrent.futures import Executor

import pandas as pd

from aridcast.data.panel import Panel
from aridcast.evaluation.intervals import SIGMAS
from aridcast.models.forecaster import Forecaster
from aridcast.models.prediction import predict
from aridcast.outlook.rain_outlook import RainOutlook
from aridcast.outlook.tables import RegionOutlook, outlook_tables
from aridcast.settings import LEADS, Study


def make_outlook(
    model: Forecaster, record: Panel, recent: Panel, rain: RainOutlook, study: Study, pool: Executor
) -> dict[str, pd.DataFrame]:
    """Tables by file name. Networks run in ``pool``; a linear model does not wait for it."""
    starts, weights = zip(*(rain.start(r, recent, record) for r in recent.series), strict=True)
    if any(member.is_network for member in model.members):
        paths = pool.submit(predict, model, starts).result()
    else:
        paths = predict(model, starts)
    regions = [
        RegionOutlook(
            start.region,
            start.series,
            record.series[start.region],
            weight @ path,
            weight[1:] @ path[1:],
            model,
            SIGMAS[study.intervals],
        )
        for start, weight, path in zip(starts, weights, paths, strict=True)
    ]
    return outlook_tables(regions, recent.variables, study.horizon or LEADS)
