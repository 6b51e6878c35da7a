"""The command line, which also writes to tracking.json how long it spent in MLflow's client."""

import atexit
import functools
import inspect
import json
import time
from collections import Counter
from pathlib import Path

from aridcast.cli import app

spent, inside = Counter(), []


def timed(method):
    @functools.wraps(method)
    def call(*args, **kwargs):
        wall, cpu = time.perf_counter(), time.thread_time()
        inside.append(method)
        try:
            return method(*args, **kwargs)
        finally:
            inside.pop()
            if not inside:
                took = time.perf_counter() - wall
                spent.update({"wall": took, "cpu": time.thread_time() - cpu, method.__name__: took})

    return call


if __name__ == "__main__":
    from mlflow import MlflowClient
    from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository

    for kind in (MlflowClient, LocalArtifactRepository):
        for name, method in inspect.getmembers(kind, inspect.isfunction):
            if name == "__init__" or not name.startswith("_"):
                setattr(kind, name, timed(method))
    atexit.register(lambda: Path("tracking.json").write_text(json.dumps(dict(spent.most_common()))))
    app()
