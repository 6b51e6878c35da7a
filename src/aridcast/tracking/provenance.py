"""What every run records about the data, settings and code that made it."""

import functools
import json
import platform
import subprocess
from importlib import metadata
from pathlib import Path

from mlflow.utils.mlflow_tags import MLFLOW_GIT_COMMIT
from mlflow.utils.validation import MAX_PARAM_VAL_LENGTH

import aridcast
from aridcast.data.panel import Panel
from aridcast.digests import digest_of, source_digest
from aridcast.models.forecaster_files import FORMAT_VERSION
from aridcast.settings import Study
from aridcast.study_files import flatten

DATA_HASH = "aridcast.data_hash"
FORMAT = "aridcast.format_version"
# Those that decide the numbers, then the others that a loaded model imports.
LIBRARIES = ("keras", "mlflow", "numpy", "pandas", "scikit-learn", "scipy", "tensorflow")
REQUIREMENTS = (*LIBRARIES, "loky", "pooch", "pydantic", "pyyaml")


def provenance_tags(panel: Panel) -> dict[str, str]:
    versions = {"aridcast": aridcast.__version__, "python": platform.python_version()}
    return {
        DATA_HASH: panel.digest(),
        "data": panel.origin,
        FORMAT: str(FORMAT_VERSION),
        "aridcast.versions": json.dumps(versions | library_versions()),
        MLFLOW_GIT_COMMIT: _commit(),
    }


def study_params(study: Study) -> dict[str, str]:
    """Unset ones are left to the artefact, and so are those that MLflow would cut short."""
    values = study.model_dump(mode="json", exclude={"source"}, exclude_none=True)
    values["scale_factors"] = study.scale_factors.model_dump(exclude_defaults=True)
    settings = ((key, value) for key, value in flatten(values) if value != {})
    texts = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in settings}
    return {k: v if len(v) <= MAX_PARAM_VAL_LENGTH else "see study.yaml" for k, v in texts.items()}


@functools.cache
def library_versions(names: tuple[str, ...] = LIBRARIES) -> dict[str, str]:
    installed = {name: next(iter(metadata.distributions(name=name)), None) for name in names}
    return {name: found.version for name, found in installed.items() if found}


def code_digest() -> str:
    return digest_of(source_digest(), library_versions())


@functools.cache
def _commit() -> str:
    """The commit of aridcast's own code, never of whichever repository the user works in."""
    checkout = Path(aridcast.__file__).parents[2]
    if (checkout / "MLproject").exists() and (checkout / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        try:
            return subprocess.check_output(
                command, cwd=checkout, text=True, stderr=subprocess.DEVNULL
            ).strip()
        except (OSError, subprocess.CalledProcessError):
            return "unknown"
    installed = next(iter(metadata.distributions(name="aridcast")), None)
    origin = json.loads((installed and installed.read_text("direct_url.json")) or "{}")
    return str(origin.get("vcs_info", {}).get("commit_id", "unknown"))
