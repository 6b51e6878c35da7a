import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest
from helpers import PAPER_FILE, panel_of, real_file, small_record, study

from aridcast import InputError


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A file on a loopback server, and the settings that pin it."""
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    path = tmp_path / "record.csv"
    small_record().to_csv(path, index=False)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/record.csv"
        yield path, {"url": url, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
        server.shutdown()


def test_download_is_read_and_then_cached(served):
    path, source = served
    expected = panel_of(path, "vegetation-paper").digest()
    assert panel_of(None, "vegetation-paper", source=source).digest() == expected
    path.unlink()
    assert panel_of(None, "vegetation-paper", source=source).digest() == expected


def test_changed_download_is_refused_and_not_kept(served, tmp_path):
    path, source = served
    path.write_text("date,evi\n")
    with pytest.raises(InputError, match="checksum"):
        panel_of(None, "vegetation-paper", source=source)
    assert list((tmp_path / "cache").iterdir()) == []


def test_failed_download_points_to_the_data_option(served):
    path, source = served
    path.unlink()
    with pytest.raises(InputError, match=r"could not be downloaded.*--data"):
        panel_of(None, "vegetation-paper", source=source)


def test_pinned_checksum_is_that_of_the_papers_file():
    digest = hashlib.sha256(real_file(PAPER_FILE).read_bytes()).hexdigest()
    assert study("vegetation-paper").source.sha256 == digest


def test_only_the_built_in_sample_is_labelled_simulated():
    assert panel_of(None).simulated
    assert not panel_of(small_record()).simulated
