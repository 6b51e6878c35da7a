"""Finding runs by their tags."""

from collections.abc import Mapping

from mlflow.entities import Run

from aridcast.tracking.pages import all_pages
from aridcast.tracking.store import Experiment

PAGE_SIZE = 500


def search_runs(experiment: Experiment, tags: Mapping[str, str], status: str = "") -> list[Run]:
    """All matches, newest first. The values must be our own words or ids: filters cannot escape."""
    terms = [f"tags.`{key}` = '{value}'" for key, value in tags.items()]
    query = " and ".join(terms + [f"attributes.status = '{status}'"] * bool(status))
    found = all_pages(experiment.client.search_runs, [experiment.id], query, max_results=PAGE_SIZE)
    # By id: a run that another process adds shifts the pages, and repeats one.
    return list({run.info.run_id: run for run in found}.values())
