from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray
from helpers import panel_of, real_file, small_record, study

from aridcast import InputError
from aridcast.data.months import january
from aridcast.projection.plan import ProjectionPlan

PANEL = panel_of(small_record())
REGION, OTHER = PANEL.series


def plan_with(scenarios, panel=PANEL, **settings):
    return ProjectionPlan.of(study(scenarios=scenarios, **settings), panel)


def change_from(text, region=REGION, **settings):
    Path("changes.csv").write_text(text, "utf-8")
    return plan_with("changes.csv", **settings).changes(region)["s"]


def in_year(values, year):
    return values[:, january(year - 2025) : january(year - 2024)]


def test_change_ramps_to_its_year_whatever_the_horizon_then_holds():
    plan = plan_with([{"name": "s", "warming": 2.8, "rain_percent": -15}], projection__end=2060)
    weather = np.tile([20.0, 100.0], (1, 432, 1))
    changed = plan.changes(REGION)["s"].apply(
        weather, ("temperature", "precipitation"), range(1), 0
    )
    ramp = np.concatenate([np.linspace(0, 1, 312), np.ones(120)])
    np.testing.assert_allclose(changed[0], np.column_stack([20 + 2.8 * ramp, 100 - 15 * ramp]))


@pytest.mark.parametrize(
    ("drivers", "count"), [(["precipitation", "temperature"], 12), (["precipitation"], 4), ([], 1)]
)
def test_without_scenarios_the_grid_covers_the_models_drivers(drivers, count):
    names = [p.name for p in plan_with(None, panel_of(small_record(), drivers=drivers)).pathways]
    assert (len(names), names[0]) == (count, "baseline")
    assert len(plan_with([]).pathways) == 1


def test_what_changed_before_the_record_is_not_added_twice():
    change = change_from(
        "scenario,baseline,period,delta_t,precip_ratio\ns,1981-2010,2021-2050,2,0.8",
        projection__end=2070,
    )
    # Forty years separate the periods' middles, and the resampled years centre on mid-2020.
    gone = (2020.5 - 1996) / 40
    at_middle = change.warming[0, january(11)], change.rain_ratio[0, january(11)]
    assert at_middle == pytest.approx((2 * (1 - gone), 0.8 / (1 - 0.2 * gone)), abs=0.005)
    assert in_year(change.warming, 2070) == pytest.approx(2 * (55 / 40 - gone), abs=0.01)


def test_several_periods_are_joined_by_lines():
    change = change_from("scenario,year,warming\ns,2050,3\ns,2030,2")
    assert change.warming[0, [january(6) - 1, january(16) - 1, -1]] == pytest.approx([2, 2.5, 3])


def test_a_nearly_dry_months_ratio_is_that_of_the_other_months():
    rows = (f"s,{month},{40 if month == 7 else 0.9}" for month in range(1, 13))
    change = change_from("\n".join(["scenario,month,precip_ratio", *rows]))
    assert in_year(change.rain_ratio, 2050) == pytest.approx(0.9, abs=0.005)


def test_a_table_as_a_spreadsheet_saves_it_equals_a_clean_one():
    clean = change_from("scenario,period,delta_t,precip_ratio\ns,2041-2060,1.5,0.9")
    saved = change_from(
        "\ufeffMy deltas\n\nScenario;Period;Delta T;Rain percent\r\ns;2041 – 2060;1,5;-10\r\n"
    )
    assert saved.key == clean.key


def test_the_table_that_a_projection_wrote_can_be_given_again(finished):
    again = plan_with(finished.folder / "out" / "scenario_changes.csv").pathways[-1]
    assert (
        again.change(REGION, plan_with([]).climate[REGION], np.array([january(2031)])).warming == 2
    )


def test_a_region_takes_its_own_rows_before_those_for_all():
    text = f"scenario,region,delta_t\ns,,1\ns,{REGION},2\ns,elsewhere,9"
    assert [change_from(text, region).warming[0, -1] for region in (REGION, OTHER)] == [2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"scenario,region,delta_t\ns,{REGION},1", "no changes for O'Brien"),
        ("scenario,delta_temp,precip_ratio\ns,1,1", "unknown column 'delta_temp'"),
        ("scenario,basline,delta_t\ns,1981-2010,1", "unknown column 'basline'"),
        ("scenario,precip_ratio\ns,85", "name the column rain_percent"),
        ("scenario,delta_t\ns,275", "not a change in °C"),
        ("scenario,delta_t,precip_ratio\ns,1,1\nt,,1", "row 3"),
        ("scenario,month,delta_t\ns,1,1", "lacks some calendar months"),
        ("scenario,delta_t\ns,1\ns,2", "comes twice"),
        ("scenario,period,delta_t\ns,mid-century,1", "not a year"),
        ("scenario,period,delta_t\ns,1991-2020,1", "after the end of the record"),
        ("scenario,delta_t\nbaseline,1", "distinct names"),
        ("name,delta_t\ns,1", "No scenario column"),
    ],
)
def test_bad_table_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        change_from(text)


def test_chains_are_spread_evenly_over_the_climate_models_of_a_real_table():
    change = plan_with(real_file("cmip5_west_asia_per_model.csv", "scenarios")).changes(REGION)[
        "rcp45"
    ]
    models = change.models_of(range(200), seed=0)
    assert set(np.bincount(models, minlength=38)) == {5, 6}
    assert change.models_of(range(70, 90), seed=0).tolist() == models[70:90].tolist()
    assert change.rain_ratio.max() < 1.5


def write_model(name, variable, experiment, years, calendar, unit, value):
    """Simulated. Only the cell at 35° N, 350° E changes: by ``value`` of the years since 2000."""
    time = xarray.date_range(
        f"{years[0]}", f"{years[-1]}-12", freq="MS", calendar=calendar, use_cftime=True
    )
    values = np.full((len(time), 2, 2), value(0.0))
    values[:, 1, 1] = value(time.year - 2000 + (time.month - 0.5) / 12)
    Path("cmip").mkdir(exist_ok=True)
    xarray.Dataset(
        {variable: (("time", "lat", "lon"), values, {"units": unit})},
        {"time": time, "lat": [33, 35], "lon": [10, 350]},
        {"source_id": name, "experiment_id": experiment},
    ).to_netcdf(f"cmip/{variable}_{name}_{experiment}_{years[0]}.nc")


@pytest.fixture
def climate_models():
    places = {"Region": [REGION, OTHER], "Lat": [34.6, 33.2], "Lon": [-9.5, 10]}
    pd.DataFrame(places).to_csv("places.csv", index=False)
    spans = {"historical": [(1990, 2014)], "ssp245": [(2015, 2039), (2040, 2070)]}
    for experiment, years in ((key, years) for key, own in spans.items() for years in own):
        write_model("A", "tas", experiment, years, "360_day", "K", lambda t: 290 + 0.04 * t)
        write_model(
            "A", "pr", experiment, years, "360_day", "kg m-2 s-1", lambda t: 2e-5 - 1e-7 * t
        )
        write_model("B", "tas", experiment, years, "noleap", "degC", lambda t: 15 + 0.02 * t)
        write_model("B", "pr", experiment, years, "noleap", "mm/day", lambda t: 2 + 0 * t)


@pytest.mark.usefixtures("climate_models")
def test_changes_are_derived_from_netcdf_files_at_each_regions_cell():
    plan = plan_with("cmip", coordinates="places.csv")
    change = plan.changes(REGION)["ssp245"]
    assert in_year(change.warming, 2050).mean(axis=1) == pytest.approx([1.2, 0.6], abs=0.01)
    assert in_year(change.rain_ratio, 2050).mean(axis=1) == pytest.approx(
        [149.5 / 179.5, 1], abs=0.005
    )
    np.testing.assert_allclose(plan.changes(OTHER)["ssp245"].warming, 0, atol=1e-9)


@pytest.mark.usefixtures("climate_models")
def test_missing_places_and_files_are_named():
    with pytest.raises(InputError, match="--set coordinates=FILE"):
        plan_with("cmip")
    Path("far.csv").write_text(
        f"region,latitude,longitude\n{REGION},35,-9\n{OTHER},-20,10", "utf-8"
    )
    with pytest.raises(InputError, match="no cell near O'Brien"):
        plan_with("cmip", coordinates="far.csv")
    for path in Path("cmip").glob("pr_B_ssp245*"):
        path.unlink()
    with pytest.raises(InputError, match="B has no pr for ssp245"):
        plan_with("cmip", coordinates="places.csv")


def test_a_real_360_day_file_gives_its_own_warming():
    path = real_file("cmip5_tas_Amon_HadGEM2-ES_360day.nc", "as-saved")
    Path("places.csv").write_text(f"region,lat,lon\n{REGION},35,0\n{OTHER},35,-172", "utf-8")
    table = plan_with(path, coordinates="places.csv").pathways[1].table
    with xarray.open_dataset(path) as dataset:
        cell = dataset.tas.sel(lat=35, lon=0)
        first, last = (
            cell.sel(time=slice(*years)).mean() for years in (("2006", "2017"), ("2018", "2029"))
        )
    assert table.query("region == @REGION").delta_t.mean() == pytest.approx(
        float(last - first), abs=1e-3
    )
