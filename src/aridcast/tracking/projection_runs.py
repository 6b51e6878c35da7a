"""The runs that ``project`` writes under its own: one for each ensemble."""

import math

from aridcast.projection.ensemble import Ensemble
from aridcast.tracking.runs import OpenRun, Recorder


def log_ensemble(recorder: Recorder, parent: OpenRun, model: str, ensemble: Ensemble) -> None:
    figures = ensemble.summary | ensemble.caveats
    names = {"model": model, "region": ensemble.region, "scenario": ensemble.scenario}
    forcing = {key: f"{figures.pop(key):.3g}" for key in ("warming", "rain_percent")}
    words = {key: value for key, value in figures.items() if isinstance(value, str)}
    with recorder.run(
        "ensemble",
        f"{ensemble.region} · {ensemble.scenario}",
        params=names | forcing | words | {"device_used": ensemble.device},
        parent=parent,
        times=ensemble.times,
    ) as run:
        run.log_metrics({k: v for k, v in figures.items() if k not in words and math.isfinite(v)})
        run.log_tables({name: ensemble.tables[name] for name in ("projection", "drought_risk")})
