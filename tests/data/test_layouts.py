"""One record in the shapes and formats that users have it in."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import panel_of, small_record
from hypothesis import given
from hypothesis import strategies as st

import aridcast
from aridcast import InputError

RECORD = small_record()
VARIABLES = ["evi", "precipitation", "temperature"]
CLEAN = panel_of(RECORD).digest()


def long(variable):
    return RECORD[["date", "region", variable]]


def by_region(variable):
    return RECORD.pivot(index="date", columns="region", values=variable).reset_index()


def by_month(variable, form="%Y-%m"):
    table = RECORD.assign(date=RECORD.date.dt.strftime(form))
    return table.pivot(index="region", columns="date", values=variable).reset_index()


def by_band(variable):
    return by_month(variable, f"%Y_%m_%d_{variable.upper()}")


def by_calendar_month(variable):
    table = RECORD.assign(Year=RECORD.date.dt.year, month=RECORD.date.dt.strftime("%b"))
    table = table.pivot(index=["region", "Year"], columns="month", values=variable)
    return table.assign(Annual=table.sum(axis=1)).reset_index()


def earth_engine_chart(variable):
    table = by_region(variable).rename(columns={"date": "system:time_start"})
    return table.assign(
        **{"system:time_start": table["system:time_start"].dt.strftime("%b %d, %Y")}
    )


def earth_engine_table(variable):
    index = RECORD.date.dt.strftime("%Y_%m_%d_") + RECORD.region.str.len().astype(str)
    columns = {"system:index": index, "ADM1_NAME": RECORD.region, "ADM0_NAME": "Somewhere"}
    return pd.DataFrame(columns | {"mean": RECORD[variable], ".geo": '{"type":"Point"}'})


def milliseconds(variable):
    return long(variable).assign(date=RECORD.date.astype("datetime64[ms]").astype("int64"))


LAYOUTS = [
    long,
    by_region,
    by_month,
    by_band,
    by_calendar_month,
    earth_engine_chart,
    earth_engine_table,
    milliseconds,
]
WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "txt": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "tsv": lambda table, path: table.to_csv(path, sep="\t"),
    "xlsx": lambda table, path: (
        table.replace("=1+1", " =1+1")
        .rename(columns={"=1+1": " =1+1"})
        .to_excel(path, index=False, startrow=2)
    ),
    "parquet": lambda table, path: table.to_parquet(path),
}


@given(
    st.lists(
        st.tuples(st.sampled_from(LAYOUTS), st.sampled_from(list(WRITERS))), min_size=3, max_size=3
    )
)
def test_layout_and_format_do_not_change_the_panel(choices):
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for variable, (layout, suffix) in zip(VARIABLES, choices, strict=True):
            path = Path(folder, f"{variable}.{suffix}")
            WRITERS[suffix](layout(variable).sample(frac=1, random_state=0), path)
            files.append(f"{variable}={path}")
        assert panel_of(files).digest() == CLEAN


def test_sheets_and_a_column_of_variables_name_what_they_hold():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"Notes": ["from the field"]}).to_excel(book, sheet_name="Read me")
        for sheet, variable in zip(("EVI", "Rain", "Temperature"), VARIABLES, strict=True):
            by_region(variable).rename(columns={"=1+1": " =1+1"}).to_excel(
                book, sheet_name=sheet, index=False
            )
    assert panel_of("book.xlsx").digest() == CLEAN
    assert panel_of(RECORD.melt(["date", "region"])).digest() == CLEAN


def test_a_file_that_does_not_say_what_it_holds_names_the_option():
    by_region("evi").to_csv("wide.csv", index=False)
    with pytest.raises(InputError, match="--data evi=FILE"):
        panel_of("wide.csv")


def test_two_columns_that_could_name_the_regions_need_a_choice():
    table = RECORD.rename(columns={"region": "name"}).assign(
        code=RECORD.region.str[0] + "code", name=RECORD.region + "ab"
    )
    with pytest.raises(InputError, match=r"columns\.region=name"):
        panel_of(table)


def test_a_grid_is_read_at_the_regions_coordinates():
    places = pd.DataFrame(
        {"region": sorted(set(RECORD.region)), "lat": [30.0, 34.0], "lon": [-3.0, 5.0]}
    )
    grid = RECORD.merge(places).rename(columns={"date": "time"}).set_index(["time", "lat", "lon"])
    grid = grid[VARIABLES].to_xarray().reindex(lat=np.arange(20.0, 40), lon=np.arange(-9.0, 9))
    grid.to_netcdf("grid.nc")
    with pytest.raises(InputError, match="coordinates=FILE"):
        panel_of("grid.nc")
    places.assign(lat=places.lat + 0.3).to_csv("places.csv", index=False)
    assert panel_of("grid.nc", coordinates="places.csv").digest() == CLEAN


POWER = """-BEGIN HEADER-
A made-up file in NASA POWER's layout
Dates (month/day/year): 01/01/2020 through 12/31/2020
Location: Latitude  36.19   Longitude 44.01
-END HEADER-
"""


def test_nasa_power_monthly_and_daily_files():
    months = ",".join(pd.date_range("2020", periods=12, freq="MS").strftime("%b").str.upper())
    rows = f"PRECTOTCORR,2020,2.0,1.0,{'0.5,' * 9}-999.0,0.7\n"
    rows += f"T2M,2020,{'11.5,' * 12}11.5\nT2M_MAX,2020,{'40,' * 12}40"
    Path("monthly.csv").write_text(f"{POWER}PARAMETER,YEAR,{months},ANN\n{rows}\n")
    table = aridcast.check("monthly.csv").table
    np.testing.assert_equal(table.precipitation[[0, 1, 11]].to_numpy(), [62, 29, np.nan])
    assert list(table)[2:] == ["precipitation", "temperature"]

    days = "\n".join(f"2020,{day},2.0,{day},{day + 5}" for day in range(1, 61))
    Path("daily.csv").write_text(f"{POWER}YEAR,DOY,PRECTOTCORR,T2M,T2M_MAX\n{days}\n")
    assert aridcast.check("daily.csv").table.iloc[:, 2:].to_numpy().tolist() == [
        [62, 16, 21],
        [58, 46, 51],
    ]
