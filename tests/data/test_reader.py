import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import PAPER_FILE, panel_of, real_file, small_record
from hypothesis import given
from hypothesis import strategies as st

from aridcast import InputError

RECORD = small_record()
CLEAN = panel_of(RECORD).digest()


def read(record, **settings):
    record.to_csv("data.csv", index=False)
    return panel_of("data.csv", **settings)


@given(
    delimiter=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    dates=st.sampled_from(
        [
            "%Y-%m-%d",
            "%m/%d/%Y",
            "%d/%m/%Y",
            "%d.%m.%y",
            "%Y-%m",
            "%b %d, %Y",
            "%Y-%m-%dT%H:%MZ",
            "%b%Y",
        ]
    ),
    month_end=st.booleans(),
    title=st.sampled_from(["", "\ufeff", "Vegetation, monthly\n\n", "Date;today\n"]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n"]),
    header=st.sampled_from([str, str.upper, " {} ".format]),
    order=st.integers(0, 9),
)
def test_spelling_does_not_change_the_panel(
    delimiter, decimal, dates, month_end, title, newline, header, order
):
    record = RECORD.sample(frac=1, random_state=order)
    if month_end:
        record = record.assign(date=record.date + pd.offsets.MonthEnd())
    text = record.rename(columns=header).to_csv(
        index=False, sep=delimiter, decimal=decimal, date_format=dates, lineterminator=newline
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        path.write_text(title + text, "utf-8", newline="")
        assert panel_of(path).digest() == CLEAN


@pytest.mark.parametrize("grouping", [",", " ", "\u00a0", "'"])
def test_thousands_separators(grouping):
    counts = [f"{count:,}".replace(",", grouping) for count in [1_420_400, 1_001, 999] * 72]
    panel = read(RECORD.assign(pixels=counts), drivers=["pixels"])
    assert panel.series["=1+1"].values[:3, 1].tolist() == [1_420_400, 1_001, 999]


def test_year_and_month_columns_and_an_indexed_frame():
    split = RECORD.assign(year=RECORD.date.dt.year, month=RECORD.date.dt.month)
    assert read(split.drop(columns="date")).digest() == CLEAN
    assert panel_of(RECORD.set_index(["region", "date"])).digest() == CLEAN


def test_files_are_joined_on_region_and_calendar_month():
    RECORD[["date", "region", "evi"]].rename(columns={"evi": "mean"}).to_csv("a.csv", index=False)
    weather = RECORD.drop(columns="evi").assign(date=RECORD.date + pd.offsets.MonthEnd())
    weather.to_csv("b.csv", index=False)
    assert panel_of(["evi=a.csv", "b.csv"]).digest() == CLEAN
    weather.assign(precipitation=1).to_csv("c.csv", index=False)
    with pytest.raises(InputError, match="repeats the precipitation"):
        panel_of(["evi=a.csv", "b.csv", "c.csv"])


def test_files_of_other_years_or_regions_are_stacked():
    RECORD[RECORD.date < "2021"].to_csv("early.csv", index=False)
    late = RECORD[RECORD.date >= "2020"]
    for number, (_, rows) in enumerate(late.groupby("region")):
        rows.drop(columns="region").to_csv(f"{number}.csv", index=False)
    names = sorted(set(RECORD.region))
    RECORD.query("region == @names[0]").to_csv("0.csv", index=False)
    assert panel_of(["early.csv", "0.csv", f"region:{names[1].upper()}=1.csv"]).digest() == CLEAN
    with pytest.raises(InputError, match=r"1\.csv is one series"):
        panel_of(["early.csv", "1.csv"])


def test_other_encoding_is_refused_with_the_setting_that_reads_it():
    RECORD.to_csv("data.csv", index=False, encoding="utf-16")
    with pytest.raises(InputError, match="encoding=utf-16"):
        panel_of("data.csv")
    assert panel_of("data.csv", encoding="utf-16").digest() == CLEAN


def test_region_names_stay_distinct_text():
    names = ["01", "1", "NA", "None", "na"]
    one = RECORD[RECORD.region == "=1+1"]
    assert list(read(pd.concat(one.assign(region=name) for name in names)).series) == names


def test_a_slip_in_one_rows_region_makes_no_new_region():
    record = RECORD.copy()
    record.loc[[0, 200], "region"] = record.region[0] + ".", record.region[200].lower()
    assert read(record).digest() == CLEAN


def test_absent_month_and_fill_value_are_gaps_in_place():
    record = RECORD.drop(index=2)
    record.loc[5, "precipitation"] = -999
    values = read(record).series["=1+1"].values
    assert np.argwhere(np.isnan(values)).tolist() == [[2, 0], [2, 1], [2, 2], [5, 1]]
    assert values[3, 0] == RECORD.evi[3]


def test_repeated_month_is_refused_only_where_it_differs():
    assert read(pd.concat([RECORD, RECORD[3:4]])).digest() == CLEAN
    with pytest.raises(InputError, match="=1\\+1 has 2016-04 twice"):
        read(pd.concat([RECORD, RECORD[3:4].assign(evi=0.5)]))


@pytest.mark.parametrize(
    ("column", "value", "rule"),
    [
        ("evi", "cloud", "not a number"),
        ("precipitation", "12. 345", "not a number"),
        ("date", "2016-13-45", "not a date"),
        ("region", "", "empty"),
    ],
)
def test_bad_cell_is_named_with_its_row(column, value, rule):
    record = RECORD.astype(str)
    record.loc[7, column] = value
    with pytest.raises(InputError, match=f"row 9, column '{column}': '{value}' is {rule}"):
        read(record)


def test_two_possible_targets_need_a_choice():
    record = RECORD.rename(columns={"evi": "evi_median"}).assign(evi_mean=0.3)
    with pytest.raises(InputError, match=r"columns\.target=evi_median"):
        read(record)
    assert read(record, columns__target="evi_median").digest() == CLEAN


def test_variables_follow_the_settings():
    record = RECORD.assign(NDVI=0.3, soil=0.2)
    assert read(record, columns__target="ndvi", drivers=["soil"]).variables == ("ndvi", "soil")
    assert list(read(record, regions=["=1+1"]).series) == ["=1+1"]
    with pytest.raises(InputError, match="No region 'Erbil'"):
        read(record, regions=["Erbil"])


def test_papers_file_equals_its_tidy_copy():
    original = panel_of(real_file(PAPER_FILE), "vegetation-paper")
    assert original.digest() == panel_of(real_file("kurdistan.csv"), "vegetation-paper").digest()
