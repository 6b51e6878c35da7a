import pytest
from helpers import PAPER_FILE, panel_of, real_file, small_record

from aridcast import InputError
from aridcast.projection.observed import Observed
from aridcast.settings import Projection


def test_means_and_2022_anomalies_are_the_papers():
    panel = panel_of(real_file(PAPER_FILE), "vegetation-paper")
    regions = Observed.of(panel, Projection(weather="average")).regions
    regions = regions.loc[["Erbil", "Duhok", "Sulaymaniyah", "Halabja"]]
    assert set(regions.drought_year) == {2022}
    assert regions.observed_mean.round(4).tolist() == [0.1475, 0.1727, 0.1426, 0.1833]
    assert regions.drought_threshold.round(4).tolist() == [0.1177, 0.1447, 0.1073, 0.1601]
    assert regions.drought_anomaly_percent.round(1).tolist() == [-20.2, -16.2, -24.8, -12.7]


def test_chosen_drought_year_must_have_been_measured():
    record = small_record()
    panel = panel_of(record[record.date.dt.year != 2019])
    assert set(Observed.of(panel, Projection(drought_year=2018)).regions.drought_year) == {2018}
    with pytest.raises(InputError, match="no whole year 2019"):
        Observed.of(panel, Projection(drought_year=2019))


def test_each_region_has_its_own_worst_year():
    record = small_record()
    poor = record.date.dt.year == record.region.map({"=1+1": 2017}).fillna(2021)
    panel = panel_of(record.assign(evi=record.evi.mask(poor, 0.05)))
    assert Observed.of(panel, Projection()).regions.drought_year.tolist() == [2017, 2021]
