"""Real servers on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests
from helpers import environment

USER, PASSWORD = "admin", "a-password-for-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """A command that answers HTTP at ``url``. It can be stopped and started again."""

    def __init__(self, command, folder, health="health", **variables):
        self.port, self.folder = free_port(), folder
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*command, f"--port={self.port}"]
        self._health, self._variables = f"{self.url}/{health}", variables

    def __enter__(self):
        with Path(self.folder, "server.log").open("a") as log:
            self.process = psutil.Popen(
                self._command,
                cwd=self.folder,
                env=environment(**self._variables),
                stdout=log,
                stderr=log,
            )
        for _ in range(480):
            with suppress(requests.RequestException):
                if requests.get(self._health, timeout=5).ok:
                    return self
            if self.process.poll() is not None:
                break
            time.sleep(0.25)
        self.__exit__()
        pytest.fail(Path(self.folder, "server.log").read_text()[-3000:])

    def __exit__(self, *_):
        kill_all(self.process)
        self.process.wait()


def kill_all(process, method="kill"):
    """With its descendants. ``method`` may also be suspend."""
    with suppress(psutil.NoSuchProcess):
        top = psutil.Process(process.pid)
        for member in [top, *top.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                getattr(member, method)()


def mlflow_server(folder, *options, **variables):
    command = ["mlflow", "server", "--host=127.0.0.1", "--workers=1", *options]
    return Server(command, folder, MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false", **variables)


@contextmanager
def postgresql():
    """Gives the URI of an empty database."""
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not programs:
        pytest.skip("PostgreSQL is not installed; on Debian: apt-get install postgresql")
    # It refuses to run as root.
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs[-1] / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "--username=mlflow", "--auth=trust", "--encoding=UTF8", "--no-sync")
        call("pg_ctl", "-w", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder} -F", "start")
        try:
            yield f"postgresql+psycopg2://mlflow@127.0.0.1:{port}/postgres"
        finally:
            call("pg_ctl", "-m", "immediate", "stop")


@contextmanager
def team_server(folder):
    """As docs/team-server.md sets it up."""
    settings = (
        "default_permission = EDIT\ndatabase_uri = sqlite:///users.db\nadmin_username = admin"
    )
    Path(folder, "auth.ini").write_text(f"[mlflow]\n{settings}\nauth_cache_ttl_seconds = 60\n")
    with (
        postgresql() as database,
        mlflow_server(
            folder,
            *("--app-name=basic-auth", f"--backend-store-uri={database}"),
            f"--artifacts-destination={folder}/artefacts",
            MLFLOW_AUTH_CONFIG_PATH="auth.ini",
            MLFLOW_AUTH_ADMIN_PASSWORD=PASSWORD,
            MLFLOW_FLASK_SERVER_SECRET_KEY="a-key-for-tests",
        ) as server,
    ):
        server.uri = server.url.replace("://", f"://{USER}:{PASSWORD}@")
        server.database = database
        yield server
