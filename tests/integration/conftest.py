import pytest
from servers import team_server


@pytest.fixture(scope="session")
def team(tmp_path_factory):
    with team_server(tmp_path_factory.mktemp("team")) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path, monkeypatch):
    """The tracking URI that commands use."""
    embedded = request.param == "sqlite"
    uri = f"sqlite:///{tmp_path}/mlflow.db" if embedded else request.getfixturevalue("team").uri
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    return uri
