"""`check` on files as their sources wrote them, and `init`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray
from helpers import launch, real_file, small_record, study

import aridcast


def saved(name):
    return real_file(name, "as-saved")


def test_it_says_what_it_understood_without_loading_the_heavy_libraries(tmp_path):
    record = small_record().drop(index=2).assign(ndvi=0.3)
    record.to_csv("data.csv", index=False)
    command = ["-X", "importtime", "-m", "aridcast", "check", "--data=data.csv", "--out=tidy.csv"]
    done = launch(sys.executable, *command, cwd=tmp_path)
    for part in ("°C (assumed)", "evi of =1+1 in 2016-03", "2024-12", "test 2023-01 to 2024-12"):
        assert part in done.stdout
    assert not {"tensorflow", "mlflow"} & {
        line.split("|")[-1].strip() for line in done.stderr.splitlines()
    }
    tidy = pd.read_csv("tidy.csv")
    assert list(tidy) == ["date", "region", "evi", "ndvi", "precipitation", "temperature"]
    assert (len(tidy), tidy.region[0], tidy.evi.isna().sum()) == (216, "'=1+1", 1)


def test_earth_engine_exports_equal_the_tidy_record():
    names = {
        "evi": "evi_iran",
        "precipitation": "precip_iran",
        "temperature": "lst_iran_minus999_duplicates",
    }
    files = {variable: saved(f"ee_table_points_{name}.csv") for variable, name in names.items()}
    result = aridcast.check([f"{variable}={path}" for variable, path in files.items()])
    table = result.table.set_index(["region", result.table.date.dt.strftime("%Y-%m")])
    for variable, path in files.items():
        expected = pd.read_csv(path, na_values=[-999]).groupby(["St_Name", "date"])["mean"].first()
        np.testing.assert_allclose(table[variable][expected.index], expected)
    assert "too short" in result.split


def test_wide_files_equal_the_tidy_record():
    wide = [
        f"{v}={saved(f'wide_by_region_{n}_kurdistan.csv')}"
        for v, n in (("rain", "precip"), ("temperature", "temp"))
    ]
    expected = aridcast.check(real_file("kurdistan.csv")).table.drop(columns="evi")
    pd.testing.assert_frame_equal(aridcast.check(wide).table, expected)


def test_drought_monitor_download():
    path = saved("spei_global_drought_monitor_SPEI_36.75_-2.75.csv")
    table = aridcast.check(path, set={"drought.scale": 6}).table
    assert table.date[0] == pd.Timestamp("1950-01")
    np.testing.assert_equal(table.spei.to_numpy(), pd.read_csv(path).SPEI_6.to_numpy())


def test_netcdf_files_in_other_calendars():
    path = saved("nrcan_daily_pr_tasmax_stations.nc")
    table = aridcast.check(path).table.query("region == 'Vancouver'")
    with xarray.open_dataset(path) as stations:
        months = stations.sel(location="Vancouver", time=slice("1950", "1959")).resample(time="MS")
        np.testing.assert_allclose(table.precipitation[:120], 86400 * months.sum().pr, rtol=1e-4)
        np.testing.assert_allclose(table.tmax[:120], months.mean().tasmax - 273.15, atol=1e-3)

    path = saved("cmip5_tas_Amon_HadGEM2-ES_360day.nc")
    table = aridcast.check(path).table.query("region == '35N_172.5W'")
    with xarray.open_dataset(path) as grid:
        np.testing.assert_allclose(table.temperature, grid.tas[:, 1, 1] - 273.15, atol=1e-3)
    assert table.date.iloc[0] == pd.Timestamp("2005-12")


@pytest.mark.parametrize("name", ["vegetation", "vegetation-paper", "drought", "drought-paper"])
def test_init_writes_the_same_study_with_suggestions_that_are_valid(name):
    path = aridcast.init(name, "mine.yaml")
    assert study(path) == study(name)
    lines = path.read_text("utf-8").splitlines()
    Path("all.yaml").write_text(
        "\n".join(
            line[2:]
            if line[:2] == "# " and line[2].islower() and line.split()[1][-1] == ":"
            else line
            for line in lines
        ),
        "utf-8",
    )
    assert study("all.yaml").units.temperature == "K"
    with pytest.raises(aridcast.InputError, match="exists already"):
        aridcast.init(name, path)
