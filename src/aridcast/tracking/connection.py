"""Reaching the store: where it is, its credentials, and what to say when it fails."""

import getpass
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from urllib.parse import unquote

import mlflow
import pooch
import requests
import sqlalchemy
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from mlflow.store.db.db_types import DATABASE_ENGINES

from aridcast.digests import digest_of
from aridcast.errors import AridcastError, InputError
from aridcast.reporting.out_folder import check_writable
from aridcast.tracking.interrupts import WholeCalls

# The user's own values come first. MLflow's would wait a quarter of an hour for a silent server.
MLFLOW_SETTINGS = {
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "PGCONNECT_TIMEOUT": "10",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
}


class UnknownNameError(InputError):
    """Nothing was ever trained under a name in this store, or there is no store."""


@dataclass(frozen=True)
class Store:
    """``database`` is its file, if it is SQLite."""

    client: MlflowClient
    database: Path | None
    user: str

    def lock(self, name: str) -> FileLock:
        """Between all who share a SQLite file, or else one user's processes on one machine."""
        if self.database:
            return FileLock(f"{self.database}.lock")
        return FileLock(pooch.os_cache("aridcast") / f"{digest_of(name)}.lock")


@contextmanager
def open_store(*, create: bool = False) -> Iterator[Store]:
    """Unless asked, nothing is created: not even an empty store at a mistyped path."""
    uri, credentials = _without_credentials(mlflow.get_tracking_uri())
    user = os.environ.get("MLFLOW_TRACKING_USERNAME") or _login()
    uri, database = _anchored(uri)
    if database and not database.exists() and not create:
        raise UnknownNameError(
            f"There is no MLflow store at {database}. Run from the folder where you trained, or "
            "set MLFLOW_TRACKING_URI."
        )
    defaults = {key: value for key, value in MLFLOW_SETTINGS.items() if key not in os.environ}
    try:
        with _environment(defaults | credentials), _quietly():
            if database and create:
                _create(database)
            elif not database and re.split(r"[+:]", uri)[0] in DATABASE_ENGINES:
                # MLflow would try for a hundred seconds.
                sqlalchemy.create_engine(uri, poolclass=sqlalchemy.NullPool).connect().close()
            client = MlflowClient(uri)
            yield Store(
                cast(MlflowClient, WholeCalls(client)) if database else client, database, user
            )
    except (MlflowException, requests.RequestException, sqlalchemy.exc.SQLAlchemyError) as error:
        message = f"MLflow failed: {error}"
        if is_unreachable(error):
            cause = re.findall(
                r"\[Errno -?\d+\] [\w ]+|timed out|too many \d+ error|SSL\w*", message
            )
            message = (
                f"The MLflow store at {uri.partition('?')[0]} does not answer"
                + "".join(f" ({text})" for text in cause[-1:])
                + ". Run the command again when it is back: finished fits are kept."
            )
        raise AridcastError(re.sub(r"://\S*@", "://", message)) from None


def is_unreachable(error: BaseException) -> bool:
    if isinstance(error, MlflowException):
        # MLflow wraps what went wrong on the way, and keeps only its text.
        return bool(
            re.search(r"failed with (timeout )?exception|Connection(Reset)?Error", str(error))
        )
    if isinstance(error, requests.RequestException):
        return not isinstance(error, requests.HTTPError)
    return isinstance(error, sqlalchemy.exc.OperationalError) and "connect" in str(error)


def overwrite(setter: Callable[..., object], *arguments: str) -> None:
    """For a tag or alias that others may set too.

    MLflow looks and then inserts, so of two at once on PostgreSQL one fails. Again, it updates.
    """
    try:
        setter(*arguments)
    except MlflowException as error:
        if is_unreachable(error):
            raise
        setter(*arguments)


def _without_credentials(uri: str) -> tuple[str, dict[str, str]]:
    """A server's credentials go where MLflow never prints them."""
    if not uri.startswith(("http:", "https:")) or "@" not in uri:
        return uri, {}
    scheme, rest = uri.split("://", 1)
    secret, _, place = rest.rpartition("@")
    user, _, password = map(unquote, secret.partition(":"))
    return f"{scheme}://{place}", {
        "MLFLOW_TRACKING_USERNAME": user,
        "MLFLOW_TRACKING_PASSWORD": password,
    }


def _anchored(uri: str) -> tuple[str, Path | None]:
    """MLflow caches stores by URI, so that of a SQLite file is made absolute."""
    if not uri.startswith("sqlite:"):
        return uri, None
    url = sqlalchemy.make_url(uri)
    database = Path(url.database or "").absolute()
    return url.set(database=database.as_posix()).render_as_string(), database


def _create(database: Path) -> None:
    """Aside, then renamed: a schema that is raced for, or left half made, cannot be opened."""
    check_writable(database.parent)
    with FileLock(f"{database}.lock"):
        if database.exists():
            return
        # MLflow keeps the first file open, and Windows cannot rename or delete an open file.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            made = Path(folder, "new.db")
            MlflowClient(f"sqlite:///{made.as_posix()}")
            os.replace(shutil.copyfile(made, f"{database}.new"), database)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {key: os.environ.get(key) for key in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for key, value in before.items():
            if value is None:
                os.environ.pop(key, None)
            else:
                os.environ[key] = value


@contextmanager
def _quietly() -> Iterator[None]:
    logger = logging.getLogger("mlflow")
    level = logger.level
    logger.setLevel(os.environ.get("MLFLOW_LOGGING_LEVEL", "WARNING").upper())
    try:
        yield
    finally:
        logger.setLevel(level)
