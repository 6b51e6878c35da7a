"""MLflow's own UI, on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from aridcast.errors import AridcastError, InputError

HOST, USUAL_PORT = "127.0.0.1", 5000
START_SECONDS = 120


@contextmanager
def serving(store_uri: str, port: int | None) -> Iterator[tuple[str, psutil.Popen]]:
    """Its address, once it answers. One worker and no jobs take a sixth of the default's memory."""
    port = _free_port(port)
    settings = {
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_BACKEND_STORE_URI": store_uri,
    }
    command = [
        sys.executable,
        "-m",
        "mlflow",
        "server",
        f"--host={HOST}",
        f"--port={port}",
        "--workers=1",
    ]
    with tempfile.TemporaryFile("w+") as output:
        server = psutil.Popen(
            command, env=os.environ | settings, stdout=output, stderr=subprocess.STDOUT
        )
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    output.seek(0)
                    raise AridcastError(f"MLflow's UI did not start: {output.read()[-500:]}")
                time.sleep(0.1)
            yield f"http://{HOST}:{port}", server
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.terminate()
            server.wait()


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted else [USUAL_PORT, 0]:
        with suppress(OSError), socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(f"Port {wanted} is in use. Choose another --port, or leave it out.")


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
