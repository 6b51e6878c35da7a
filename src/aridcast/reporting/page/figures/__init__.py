"""The report's figures. Each is a function of the Material, so any worker can draw it."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from aridcast.reporting.page.figures.layout import STYLE
from aridcast.reporting.page.material import Material
from aridcast.reporting.pictures import picture


class Drawn(NamedTuple):
    png: bytes
    svg: bytes


def draw(make: Callable[[Material], Figure], material: Material) -> Drawn:
    # A name in a script that the font lacks is still right in the SVG file and the tables.
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore"):
        figure = make(material)
        if material.panel.simulated:
            figure.suptitle("Simulated data", x=0.99, ha="right", fontsize=8, color="0.35")
        # Laid out once for both files.
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine(None)
        return Drawn(picture(figure, "png"), picture(figure, "svg"))
