from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from helpers import runs_of

import aridcast
from aridcast.reporting.page.contents import SECTIONS, Plot


def test_run_writes_and_logs_every_figure_and_table(finished):
    out, [run] = finished.folder / "out", runs_of(finished.client, "s", "report")
    names = {
        item.name for _, items in SECTIONS.values() for item in items if isinstance(item, Plot)
    }
    assert {path.stem for path in out.glob("figures/*.png")} == names
    logged = finished.client.list_artifacts(run.info.run_id, "figures")
    assert len(logged) == 2 * len(names)
    texts = [element.text for element in ElementTree.parse(out / "figures" / "record.svg").iter()]
    assert "O'Brien <b>/Sulaymānīyah" in texts
    assert pd.read_csv(out / "tables" / "record.csv").region[0] == "'=1+1"


def test_the_opening_states_the_results_and_names_stay_text(finished):
    page = (finished.folder / "out" / "report.html").read_text("utf-8")
    opening = page[page.index('id="summary"') : page.index("<nav>")]
    result = finished.result
    worst = result.projected.projection_summary.query(
        "scenario == '-dry'"
    ).period_delta_percent.min()
    for part in (
        f"{result.selected.model} was selected",
        "January 2025",
        f"{worst:+.0f}%",
        "exclude it",
    ):
        assert part in opening
    assert "O&#39;Brien &lt;b&gt;" in page
    assert "<b>" not in page


def test_a_report_draws_only_known_regions(finished_store):
    with pytest.raises(aridcast.InputError, match="of these regions"):
        aridcast.report("s", set={"regions": ["Erbil"]}, out="out")
    assert not Path("out").exists()
