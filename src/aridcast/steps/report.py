"""Gather what the steps found into one page."""

import logging
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from aridcast.data.sources import Data, is_given
from aridcast.errors import InputError, some_of
from aridcast.executor import CPU_TENSORFLOW, completed, worker_count, workers
from aridcast.progress import step_done
from aridcast.reporting.out_folder import check_writable, write_files
from aridcast.reporting.page.contents import SECTIONS, Listing, Plot, items_of
from aridcast.reporting.page.figures import Drawn, draw
from aridcast.reporting.page.html import page
from aridcast.reporting.page.material import Material
from aridcast.reporting.tables import labelled, to_csv
from aridcast.steps.forecast import forecast
from aridcast.study_files import READING_SETTINGS, FilePath, Overrides, amend_study
from aridcast.tracking import artefacts
from aridcast.tracking.results import latest_results
from aridcast.tracking.runs import MODEL_URI, Recorder
from aridcast.tracking.store import open_experiment

log = logging.getLogger(__name__)

PAGE = "report.html"
MOST_DRAWN_REGIONS = 24


@dataclass(frozen=True, eq=False)
class ReportResult:
    """``path`` is None unless ``out`` was given."""

    name: str
    run_id: str
    html: str
    tables: dict[str, pd.DataFrame]
    path: Path | None


def report(
    name: str, data: Data = None, *, set: Overrides = None, out: FilePath | None = None
) -> ReportResult:
    """Report on ``name@champion`` with its latest forecast and projection.

    With ``data``, it forecasts from those first. The setting ``regions`` chooses those to draw.
    """
    check_writable(out)
    if is_given(data):
        forecast(name, data, set=set, out=out)
    with open_experiment(name) as experiment:
        results = latest_results(experiment)
        panel = artefacts.stored_panel(experiment, results.train_run)
        stored = artefacts.stored_study(experiment, results.train_run).model_copy(
            update={"regions": None}
        )
        study = amend_study(stored, set, "report", READING_SETTINGS)
        if results.project_run:
            projected = artefacts.stored_study(experiment, results.project_run)
            study = study.model_copy(update={"projection": projected.projection})
        material = Material(
            name,
            study,
            panel,
            results.tables,
            results.findings,
            results.status,
            study.regions or (),
        )
        if len(material.wanted) > MOST_DRAWN_REGIONS or {*material.wanted} - {*material.drawable}:
            known = some_of(material.drawable)
            raise InputError(
                f"A report draws up to {MOST_DRAWN_REGIONS} of these regions: {known}."
            )

        tags = {MODEL_URI: results.model_uri} if results.model_uri else {}
        with Recorder(experiment, study, panel, tags).step("report") as run:
            with workers(worker_count(study.jobs), CPU_TENSORFLOW) as pool:
                tables, figures = _contents(material, pool)
            html = page(material, tables, results.pngs | {key: f.png for key, f in figures.items()})
            files = {PAGE: html.encode()}
            for key, table in tables.items():
                files[f"tables/{key}.csv"] = to_csv(
                    labelled(table, simulated=panel.simulated)
                ).encode()
            for key, figure in figures.items():
                files |= {f"figures/{key}.png": figure.png, f"figures/{key}.svg": figure.svg}
            run.log_files(files)
    if out is not None:
        write_files(files, out, instead_of=_ALL_FILES)
        log.info("\nThe report is %s", Path(out, PAGE))
    return ReportResult(name, run.id, html, tables, None if out is None else Path(out, PAGE))


def _contents(
    material: Material, pool: Executor
) -> tuple[dict[str, pd.DataFrame], dict[str, Drawn]]:
    items = [item for section in items_of(material).values() for item in section]
    # A copy, since the tables fill the caches of this one while the tasks are being sent.
    sent = replace(material)
    tasks = {pool.submit(draw, i.make, sent): i.name for i in items if isinstance(i, Plot)}
    tables = {item.name: item.make(material) for item in items if isinstance(item, Listing)}
    for number, _ in enumerate(completed(tasks), start=1):
        step_done("Drawing figures", number, len(tasks))
    return tables, {name: task.result() for task, name in tasks.items()}


_ALL_FILES = [
    f"figures/{item.name}.{kind}" if isinstance(item, Plot) else f"tables/{item.name}.csv"
    for _, items in SECTIONS.values()
    for item in items
    for kind in ("png", "svg")
]
