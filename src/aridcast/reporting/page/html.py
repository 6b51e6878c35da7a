"""The page itself. It holds its figures, and needs no network and no script."""

import base64
import datetime
from collections.abc import Mapping

import jinja2
import pandas as pd

import aridcast
from aridcast.data.months import span_label
from aridcast.reporting.page.contents import OPTIMIZER_FIGURES, SECTIONS, Plot, items_of
from aridcast.reporting.page.material import Material
from aridcast.reporting.page.opening import opening
from aridcast.reporting.tables import SIMULATED_NOTE

MOST_OPEN_ROWS = 25
MOST_ROWS = 2000
HEADINGS = {
    "lower": "90% from",
    "upper": "to",
    "delta": "change",
    "delta_percent": "change, %",
    "delta_percent_lower": "90% from",
    "delta_percent_upper": "to",
    "any_drought": "at least one drought",
    "rain_percent": "rain, %",
    "beyond_range_sd": "outside the record",
    "rain_3_months": "rain in 3 months, mm",
    "normal_rain_3_months": "normal rain, mm",
    "end": "ends",
}
WORDS = {
    "cv": "CV",
    "rmse": "RMSE",
    "mae": "MAE",
    "mbe": "MBE",
    "r2": "R²",
    "sd": "SD",
    "spei": "SPEI",
}
SHARES = r"(_normal|probability|coverage|^share|any_drought)$"
ONE_DECIMAL = r"percent|^warming$|rain_3|beyond_range"


def page(material: Material, tables: Mapping[str, pd.DataFrame], pngs: Mapping[str, bytes]) -> str:
    def figure(name: str, caption: str) -> dict[str, object]:
        return {"name": name, "caption": caption, "png": base64.b64encode(pngs[name]).decode()}

    sections = []
    for title, items in items_of(material).items():
        blocks = [
            figure(item.name, item.caption)
            if isinstance(item, Plot)
            else _table(tables[item.name], item.caption)
            for item in items
        ]
        if title == "Optimizers":
            blocks += [figure(*named) for named in OPTIMIZER_FIGURES.items() if named[0] in pngs]
        if blocks:
            sections.append(
                {
                    "title": title,
                    "notes": material.findings.get(SECTIONS[title][0], ()),
                    "blocks": blocks,
                }
            )
    panel = material.panel
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
    )
    return templates.get_template("page.html").render(
        name=material.name,
        about=f"{panel.index_name} in {len(panel.series)} region(s), {span_label(panel.span)}",
        warning=SIMULATED_NOTE * panel.simulated,
        drawn=len(material.regions) if len(material.regions) < len(panel.series) else 0,
        opening=opening(material),
        sections=sections,
        made=f"aridcast {aridcast.__version__}, {datetime.date.today()}",
    )


def _table(table: pd.DataFrame, caption: str) -> dict[str, object]:
    shown = table[:MOST_ROWS]
    shares, rough = (set(table.filter(regex=pattern)) for pattern in (SHARES, ONE_DECIMAL))
    columns = [
        _cells(shown[name], "{:.0%}" if name in shares else "{:.1f}" if name in rough else "{:.4f}")
        for name in table
    ]
    return {
        "caption": caption
        + f" The first {MOST_ROWS} of {len(table)} rows." * (len(table) > MOST_ROWS),
        "open": len(table) <= MOST_OPEN_ROWS,
        "headings": [
            HEADINGS.get(c) or " ".join(WORDS.get(w, w) for w in c.split("_")) for c in table
        ],
        "numeric": [
            column.str.match(r"[-+<>]?\d|–$").all() and name not in ("region", "scenario")
            for name, column in zip(table, columns, strict=True)
        ],
        "rows": list(zip(*columns, strict=True)),
    }


def _cells(values: pd.Series, form: str) -> pd.Series:
    if pd.api.types.is_bool_dtype(values):
        return values.map({True: "yes", False: "no"})
    if pd.api.types.is_datetime64_dtype(values):
        return values.dt.strftime("%Y-%m")
    text = values.astype(object).map(
        form.format if pd.api.types.is_float_dtype(values) else str, "ignore"
    )
    return text.where(values.notna(), "–").astype(str)
