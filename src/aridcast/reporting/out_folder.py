"""Where a command's results are written."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from aridcast.errors import InputError
from aridcast.reporting.tables import to_csv
from aridcast.study_files import FilePath


def check_writable(out: FilePath | None) -> None:
    """Refuse a folder that cannot be written before the work, not after it."""
    if out is None:
        return
    folder = Path(out).expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write to {out}: {nearest} is not a writable folder.")


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath]) -> None:
    """Refuse files that cannot be written, or that would replace an input or each other."""
    taken = {Path(path).expanduser().resolve() for path in inputs}
    for given in filter(None, outputs):
        path = Path(given).expanduser().resolve()
        check_writable(path.parent)
        if path.is_dir():
            raise InputError(f"{given} is a folder. Give the name of a file.")
        if path in taken:
            raise InputError(f"{given} is already an input or output here. Choose another name.")
        taken.add(path)


def write_file(path: FilePath, text: str) -> None:
    with _writing_in(Path(path).parent) as folder:
        (folder / Path(path).name).write_text(text, "utf-8", newline="")


def write_files(
    files: Mapping[str, bytes], out: FilePath | None, instead_of: Iterable[str] = ()
) -> None:
    """By their paths within ``out``. Those of ``instead_of``, an earlier run's, are removed."""
    if out is None:
        return
    with _writing_in(out) as folder:
        for name in instead_of:
            (folder / name).unlink(missing_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)


def write_tables(tables: Mapping[str, pd.DataFrame], out: FilePath | None) -> None:
    if out is not None:
        for name, table in tables.items():
            write_file(Path(out, f"{name}.csv"), to_csv(table))


@contextmanager
def _writing_in(out: FilePath) -> Iterator[Path]:
    folder = Path(out).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield folder
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from None


def remove_model_tables(names: Iterable[str], out: FilePath | None) -> None:
    """So that an earlier model's tables are not taken for this one's. MLflow keeps them."""
    for path in (Path(out).expanduser() / f"{name}.csv" for name in names) if out else ():
        if path.is_file() and b",model_uri" in path.read_bytes().partition(b"\n")[0]:
            path.unlink()
