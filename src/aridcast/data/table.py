"""A file's or DataFrame's cells under plain headers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from aridcast.data.columns import plain
from aridcast.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """``cells`` is indexed by line number, for messages. After reshaping, ``lines`` has those."""

    origin: str
    cells: pd.DataFrame
    written: tuple[str, ...]  # the headers as they were
    title: str = ""  # the lines above the header
    sheet: str = ""  # its name, among several with data
    units: Mapping[str, str] = field(default_factory=dict)  # by header, where the file states them
    lines: pd.Series | None = None

    @property
    def headers(self) -> list[str]:
        return list(self.cells.columns)

    def line(self, row: int) -> int:
        return row if self.lines is None else self.lines[row]

    def text(self, header: str, tidy: Callable[[pd.Series], pd.Series] | None = None) -> pd.Series:
        """Cells repeat, so each distinct one is converted and tidied once."""
        codes, distinct = pd.factorize(self.cells[header], use_na_sentinel=False)
        text = pd.Series(distinct).astype("str").fillna("").str.strip()
        return (tidy(text) if tidy else text).take(codes).set_axis(self.cells.index)

    def fault(self, header: str, wrong: pd.Series, rule: str) -> InputError:
        """An error that points at the first cell marked ``wrong``."""
        row = wrong.idxmax()
        value = str(self.cells[header][row])[:60]
        return InputError(
            f"{self.origin}, row {self.line(row)}, column '{header}': '{value}' {rule}."
        )


def from_frame(frame: pd.DataFrame, origin: str = "the DataFrame") -> Table:
    if frame.empty:
        raise InputError(f"There are no rows in {origin}.")
    if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) and frame.index.name is None:
        frame = frame.rename_axis("date")
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    cells = frame.reset_index(levels).set_axis(range(1, len(frame) + 1))
    return Table(origin, cells.rename(columns=plain), tuple(map(str, cells.columns)))


def from_rows(origin: str, rows: Mapping[int, Sequence[str]], header_line: int) -> Table:
    """From the rows of text that are not blank, by line number."""
    header = rows[header_line]
    width = len(header)
    title = "\n".join(" ".join(row) for line, row in rows.items() if line < header_line)
    rows = {line: row for line, row in rows.items() if line > header_line and row != header}
    if not rows:
        raise InputError(f"{origin} has a header and no rows.")
    for line, row in rows.items():
        if len(row) > width and "".join(row[width:]).strip():
            raise InputError(
                f"{origin}, row {line}: {len(row)} cells under {width} headers. Put quotes around "
                "any value that holds the mark between cells."
            )
    cells = [row if len(row) == width else [*row, *[""] * width][:width] for row in rows.values()]
    frame = pd.DataFrame(cells, list(rows), [plain(name) for name in header])
    return Table(origin, frame, tuple(header), title)
