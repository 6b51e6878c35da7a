import numpy as np
import pytest
from helpers import panel_of, small_record, study

from aridcast import InputError
from aridcast.data.months import january
from aridcast.records.recent import load_recent


def first_values(study):
    record = small_record().assign(valid_pixels=1000)
    record.loc[:4, "evi"] = [0.2, 0.2, 0.9, -0.5, 1.4]
    record.loc[:1, "valid_pixels"] = [50, 49]
    return panel_of(record, study).series["=1+1"].values[:5, 0]


def test_paper_drops_thin_composites_and_clips():
    np.testing.assert_equal(first_values("vegetation-paper"), [0.2, np.nan, 0.8, -0.1, 0.8])


def test_default_drops_only_impossible_values():
    np.testing.assert_equal(first_values("vegetation"), [0.2, 0.2, 0.9, -0.5, np.nan])


@pytest.mark.parametrize(
    ("column", "change", "message"),
    [
        ("evi", lambda v: v * 10_000, "scale_factors.target=0.0001"),
        ("temperature", lambda v: v + 273.15, "kelvin"),
        ("precipitation", lambda v: v / 2.6e6, "kg m-2 s-1"),
        ("precipitation", lambda v: v - 5, "mm a month"),
        ("temperature", lambda v: v.where(v.index % 3 == 0), "only 36 of the 108 months"),
    ],
)
def test_wrong_units_are_refused_before_any_clipping(column, change, message):
    record = small_record()
    with pytest.raises(InputError, match=message):
        panel_of(record.assign(**{column: change(record[column])}), "vegetation-paper")


def test_too_many_regions_are_refused():
    one_month = small_record()[:1]
    with pytest.raises(InputError, match="1001 regions, and a study takes up to 1000"):
        panel_of(one_month.loc[[0] * 1001].assign(region=range(1001)))


def test_newer_rain_in_another_unit_is_refused():
    record = small_record()
    with pytest.raises(InputError, match=r"units\.precipitation=mm/day"):
        load_recent(
            record.assign(precipitation=record.precipitation / 30), study(), panel_of(record), 12
        )


def test_series_spans_the_measured_years_not_the_weathers():
    record = small_record()
    record.loc[(record.date < "2018-03") | (record.date > "2024-06"), "evi"] = np.nan
    assert panel_of(record).span == range(january(2018), january(2024) + 6)
