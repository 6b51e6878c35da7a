"""Figures as files."""

import io
from collections.abc import Mapping

from matplotlib.figure import Figure

DOTS_AN_INCH = 150


def picture(figure: Figure, kind: str) -> bytes:
    """``kind`` is png or svg. An SVG file gets no date, so that it repeats exactly."""
    file = io.BytesIO()
    figure.savefig(
        file, format=kind, dpi=DOTS_AN_INCH, metadata={"Date": None} if kind == "svg" else None
    )
    return file.getvalue()


def picture_files(figures: Mapping[str, Figure]) -> dict[str, bytes]:
    return {
        f"{name}.{kind}": picture(f, kind) for name, f in figures.items() for kind in ("png", "svg")
    }
