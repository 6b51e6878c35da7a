"""The runs that ``project`` writes under its own: one for each ensemble."""

from aridcast.projection.ensemble import EnsembleResult
from aridcast.projection.observed import Observed
from aridcast.projection.tables import ensemble_summary
from aridcast.tracking.runs import OpenRun, Recorder


def log_ensemble(
    recorder: Recorder, parent: OpenRun, model: str, result: EnsembleResult, observed: Observed
) -> None:
    scenario = result.scenario
    with recorder.run(
        "ensemble",
        f"{result.region} · {scenario.name}",
        params={
            "model": model,
            "region": result.region,
            "scenario": scenario.name,
            "warming": scenario.warming,
            "rain_percent": scenario.rain_percent,
            "device_used": result.device,
        },
        parent=parent,
        times=(result.started, result.ended),
    ) as run:
        summary = ensemble_summary(result, observed)
        run.log_metrics({key: value for key, value in summary.items() if value is not None})
        run.log_tables({"projection": result.monthly, "drought_risk": result.drought_risk})
