import csv
import io
from pathlib import Path

import pandas as pd

from aridcast.reporting.tables import read_csv, to_csv


def test_region_names_are_no_formulas_and_read_back_whole():
    names = ["=1+1", "@x", "-a", "'=b", "'s-Hertogenbosch", "01", "NA", "a,b"]
    text = to_csv(pd.DataFrame({"date": pd.Timestamp("2020"), "region": names, "value": -1.5}))
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["region"] for row in rows] == ["'" + name for name in names[:4]] + names[4:]
    assert {row["value"] for row in rows} == {"-1.5"}
    Path("table.csv").write_text(text)
    assert read_csv(Path("table.csv")).region.tolist() == names
