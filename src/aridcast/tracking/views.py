"""The view of an experiment that MLflow's UI should open on."""

import json
import time

from aridcast.tracking.connection import overwrite
from aridcast.tracking.runs import KIND
from aridcast.tracking.store import Experiment

_KEY = "models"
_COLUMNS = ("cv_rmse", "cv_skill", "cv_r2", "test_rmse", "test_r2")
# The candidates, the best first. Their fits would crowd them off the first page.
_STATE = {
    "searchFilter": f"tags.`{KIND}` = 'candidate'",
    "orderByKey": "metrics.`cv_rmse`",
    "orderByAsc": True,
    "selectedColumns": [*(f"metrics.`{name}`" for name in _COLUMNS), "tags.`aridcast.verdict`"],
}


def add_view(experiment: Experiment) -> None:
    """A link alone cannot choose the columns. A view that users have changed stays theirs."""
    client, tag = experiment.client, f"mlflow.sharedViewState.{_KEY}"
    if tag not in client.get_experiment(experiment.id).tags:
        view = {
            "name": "Models",
            "createdAt": round(1000 * time.time()),
            "state": json.dumps(_STATE),
        }
        overwrite(client.set_experiment_tag, experiment.id, tag, json.dumps(view))


def runs_link(address: str, experiment_id: str) -> str:
    query = f"workflowType=machine_learning&viewStateShareKey={_KEY}"
    return f"{address}/#/experiments/{experiment_id}/runs?{query}"
