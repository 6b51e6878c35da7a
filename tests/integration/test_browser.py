"""The MLflow UI and the report, in a real browser that can reach nothing but loopback."""

import os
import shutil
import signal
import subprocess

import psutil
import pytest
from helpers import environment, runs_of
from playwright.sync_api import expect, sync_playwright
from servers import free_port

pytestmark = pytest.mark.integration
expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed; on Debian: apt-get install chromium")
    with sync_playwright() as driver:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=chromium, args=[only_loopback])
        yield browser.new_page(viewport={"width": 1500, "height": 950})
        browser.close()


def keep(page, name):
    """For a person to look at."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def test_ui_link_lands_on_the_models_and_leads_to_a_figure_and_the_champion(finished, page):
    command = ["aridcast", "ui", f"--port={free_port()}"]
    with psutil.Popen(
        command, cwd=finished.folder, env=environment(), stdout=subprocess.PIPE, text=True
    ) as ui:
        try:
            link = ui.stdout.readline().strip()
            address, board = link.partition("/#")[0], finished.result.selected.leaderboard
            servers = ui.children(recursive=True)
            sockets = [c for p in servers for c in p.net_connections() if c.status == "LISTEN"]
            assert {own.laddr.ip for own in sockets} == {"127.0.0.1"}

            page.goto(link)
            expect(page.get_by_role("link", name="damped_persistence")).to_be_visible()
            expect(page.get_by_role("columnheader", name="cv_rmse").first).to_be_visible()
            expect(page.get_by_text("11 matching runs")).to_be_visible()
            best = page.locator(".ag-row[row-index='0'] [col-id*='cv_rmse']").inner_text()
            assert float(best.rstrip(".")) < board.cv_rmse.min() + 1e-6
            keep(page, "runs")

            [run] = runs_of(finished.client, "s", "report")
            files = (
                f"{address}/#/experiments/{run.info.experiment_id}/runs/{run.info.run_id}/artifacts"
            )
            page.goto(f"{files}/figures/projection.png")
            page.wait_for_function(
                "[...document.images].some(i => i.naturalWidth == 1350 && i.checkVisibility())",
                timeout=60_000,
            )
            keep(page, "figure")

            page.goto(f"{address}/#/models/s/versions/1")
            expect(page.get_by_text("champion").first).to_be_visible()
            expect(page.get_by_text("aridcast.scores").first).to_be_visible()
            keep(page, "champion")
            page.goto(f"{address}/#/models/s")
            expect(page.get_by_text("aridcast.move.00001").first).to_be_visible()
            keep(page, "history")
        finally:
            ui.send_signal(signal.SIGTERM)
    assert ui.returncode == 0
    assert not [
        p for p in psutil.wait_procs(servers, timeout=20)[1] if p.status() != psutil.STATUS_ZOMBIE
    ]


def test_report_opens_with_no_network(finished, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.context.set_offline(True)
    page.goto(address := (finished.folder / "out" / "report.html").as_uri())
    expect(page.locator("#summary")).to_contain_text("O'Brien <b>/Sulaymānīyah")
    widths = page.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
    assert len(widths) > 15
    assert min(widths) > 1000
    assert {url for url in requests if not url.startswith("data:")} == {address}
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    keep(page, "report")
