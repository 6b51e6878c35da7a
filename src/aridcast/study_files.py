"""Studies and policies from YAML files and KEY=VALUE overrides."""

import difflib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import ValidationError

from aridcast.errors import InputError
from aridcast.settings import COMPUTE_SETTINGS, Drought, Policy, Scenario, Section, Study

Overrides = Mapping[str, Any] | Sequence[str] | None
FilePath = str | os.PathLike[str]
FILE_SETTINGS = ("policy", "scenarios", "coordinates")
READING_SETTINGS = ("columns", "units", "scale_factors", "encoding", "regions", "coordinates")
_Settings = TypeVar("_Settings", bound=Section)


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the settings to type: YAML alone reads regions 01 and NO wrong."""

    yaml_implicit_resolvers: ClassVar[Any] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def parse_yaml(text: str | bytes, origin: str) -> Any:
    try:
        return yaml.load(text, _TextLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{origin} is not valid YAML: {' '.join(str(error).split())}") from None


def load_study(study: FilePath, overrides: Overrides = None) -> Study:
    path = _locate(study, "pipelines", "study")
    values: dict[str, Any] = {}
    _apply(values, _read_mapping(path), path.parent)
    return _study(values, overrides)


def study_text(study: FilePath) -> str:
    return _locate(study, "pipelines", "study").read_text("utf-8-sig")


def load_policy(policy: str) -> Policy:
    return _validated(Policy, _read_mapping(_locate(policy, "registry", "policy")))


def amend_study(stored: Study, overrides: Overrides, step: str, free: Sequence[str]) -> Study:
    """Override a stored study. Only the ``free`` sections may change after training."""
    amended = _study(stored.model_dump(), overrides)
    for section in Study.model_fields:
        if section not in (*free, *COMPUTE_SETTINGS) and getattr(amended, section) != getattr(
            stored, section
        ):
            raise InputError(
                f"{step} cannot change '{section}'. Its own settings are: {', '.join(free)}."
            )
    return amended


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested settings as the dotted keys that --set takes."""
    for key, value in values.items():
        if isinstance(value, Mapping) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _study(values: dict[str, Any], overrides: Overrides) -> Study:
    _apply(values, as_mapping(overrides), Path.cwd())
    return _validated(Study, values)


def _apply(values: dict[str, Any], changes: Mapping[str, Any], folder: Path) -> None:
    for key, value in flatten(changes):
        *sections, leaf = key.split(".")
        holder = values
        for section in sections:
            if not isinstance(holder.get(section), dict):
                holder[section] = {}
            holder = holder[section]
        if value != {} or not holder.get(leaf):
            holder[leaf] = _anchored(key, value, folder)


def as_mapping(overrides: Overrides) -> Mapping[str, Any]:
    if isinstance(overrides, Mapping):
        return overrides
    parsed = {}
    for override in [overrides] if isinstance(overrides, str) else overrides or ():
        key, equals, value = override.partition("=")
        if not equals:
            raise InputError(f"A setting is written KEY=VALUE; got '{override}'.")
        parsed[key.strip()] = parse_yaml(value, f"The value of {key}")
    return parsed


def _anchored(key: str, value: Any, folder: Path) -> Any:
    """Files by their absolute paths, which later steps can follow from any folder."""
    if key == "scenarios" and isinstance(value, list | tuple):
        return [_anchored(key, entry, folder) for entry in value]
    if key not in FILE_SETTINGS or not isinstance(value, str | os.PathLike):
        return value
    if value in (_bundled("registry") if key == "policy" else ["paper"]):
        return value
    return str((folder / Path(value).expanduser()).resolve())


def _bundled(folder: str) -> dict[str, Path]:
    package = Path(__file__).parent
    # A wheel holds these folders inside the package; a checkout, at its root.
    root = package if (package / folder).is_dir() else package.parents[1]
    return {path.stem: path for path in sorted((root / folder).glob("*.yaml"))}


def _locate(reference: FilePath, folder: str, noun: str) -> Path:
    bundled = _bundled(folder)
    path = bundled.get(str(reference), Path(reference).expanduser())
    if not path.is_file():
        raise InputError(f"No {noun} '{reference}'. Give a YAML file or: {', '.join(bundled)}.")
    return path


def _read_mapping(path: Path) -> dict[str, Any]:
    values = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold settings as 'key: value' lines.")
    return values


def _validated(kind: type[_Settings], values: Mapping[str, Any]) -> _Settings:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0])) from None


def _explain(problem: Mapping[str, Any]) -> str:
    key = ".".join(str(part) for part in problem["loc"] if part != Scenario.__name__)
    if problem["type"] == "extra_forbidden":
        known = dict(flatten(Study(architectures=("any",), drought=Drought()).model_dump()))
        close = difflib.get_close_matches(key, [*known, *Study.model_fields], n=1)
        return f"Unknown setting '{key}'." + (f" Did you mean '{close[0]}'?" if close else "")
    if problem["type"] == "missing":
        return f"The setting '{key}' is required."
    rule = problem["msg"].removeprefix("Value error, ")
    return f"Setting '{key}': {rule}; got {problem['input']!r}." if key else f"Settings: {rule}."
