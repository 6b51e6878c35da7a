"""What was understood of the user's files, in tables and words."""

from collections.abc import Sequence

import pandas as pd

from aridcast.data.extract import Column
from aridcast.data.months import span_label
from aridcast.data.units import AMOUNTS, TEMPERATURES
from aridcast.features.folds import Fold
from aridcast.reporting.tables import as_text

MOST_ROWS = 30
_USUAL_UNITS = dict.fromkeys(AMOUNTS, "mm (assumed)") | dict.fromkeys(TEMPERATURES, "°C (assumed)")


def column_table(columns: Sequence[Column]) -> pd.DataFrame:
    def steps(column: Column) -> str:
        if column.step is None:
            return "monthly"
        making = "summed" if column.role in AMOUNTS else "averaged"
        return f"{'daily' if column.step == 1 else f'every {column.step} days'}, {making}"

    return pd.DataFrame(
        {
            "variable": column.variable,
            "file": column.origin,
            "column": column.header,
            "unit": column.unit or _USUAL_UNITS.get(column.role, "-"),
            "values": steps(column),
            "lowest": column.values.min(),
            "highest": column.values.max(),
        }
        for column in columns
    )


def region_table(tidy: pd.DataFrame) -> pd.DataFrame:
    regions = tidy.groupby("region")
    period = {
        end: regions.date.agg(way).dt.strftime("%Y-%m")
        for end, way in (("from", "min"), ("to", "max"))
    }
    table = pd.DataFrame(period | {"months": regions.size()})
    gaps = tidy.iloc[:, 2:].isna().groupby(tidy.region).sum()
    table = table.join(gaps.add_suffix(" gaps"))
    if "precipitation" in tidy:
        table["mm a year"] = (12 * regions.precipitation.mean()).round().astype("Int64")
    return table.reset_index()


def data_summary(columns: pd.DataFrame, regions: pd.DataFrame, tidy: pd.DataFrame) -> str:
    lines = [as_text(columns), "", as_text(regions[:MOST_ROWS])]
    if len(regions) > MOST_ROWS:
        lines.append(f"And {len(regions) - MOST_ROWS} more regions.")
    gaps = tidy.set_index(["region", "date"]).isna().stack()
    if len(gaps := gaps[gaps]):
        first = [f"{name} of {region} in {date:%Y-%m}" for region, date, name in gaps.index[:5]]
        lines += [
            f"\n{len(gaps)} gap(s): {'; '.join(first)}{' and more' * (len(gaps) > 5)}.",
            "As a model's inputs, gaps are filled from that calendar month's usual value in the "
            "training years. They are never scored.",
        ]
    return "\n".join(lines)


def split_summary(folds: Sequence[Fold]) -> str:
    final = folds[-1]
    return (
        f"Training to {(final.fit_end - 1) // 12}"
        + (f" with {len(folds) - 1} CV fold(s); " if len(folds) > 1 else "; ")
        + "; ".join(f"{period} {span_label(months)}" for period, months in final.scored.items())
        + "."
    )
