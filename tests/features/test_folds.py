import pytest
from helpers import panel_of, small_record, study

from aridcast import InputError
from aridcast.data.months import january
from aridcast.features.folds import make_folds


def folds_of(record, **settings):
    chosen = study(**settings)
    return make_folds(panel_of(record), chosen.split, chosen.cv)


def years(first, last):
    return range(january(first), january(last + 1))


def test_nine_years_split_as_in_the_paper():
    *cv, final = folds_of(small_record())
    assert [fold.scored["cv"] for fold in cv] == [years(y, y) for y in (2019, 2020, 2021)]
    assert [fold.fit_end for fold in cv] == [january(y) for y in (2019, 2020, 2021)]
    assert final.fit_end == january(2022)
    assert final.scored == {"validation": years(2022, 2022), "test": years(2023, 2024)}


def test_without_a_year_between_stopping_uses_training_years_not_test_years():
    final = folds_of(small_record(), split__train_end=2022, split__test_start=2023)[-1]
    assert (final.fit_end, final.stopping) == (january(2022), years(2022, 2022))


@pytest.mark.parametrize(("train_end", "test_start"), [(2023, 2022), (2021, 2025), (2024, None)])
def test_impossible_split_is_refused(train_end, test_start):
    with pytest.raises(InputError, match=r"split\.test_start must come after"):
        folds_of(small_record(), split__train_end=train_end, split__test_start=test_start)


def test_late_region_joins_the_folds_it_can():
    record = small_record()
    folds = folds_of(record[(record.region != "=1+1") | (record.date >= "2018")])
    assert ["=1+1" in fold.regions for fold in folds] == [False, False, True, True]
    with pytest.raises(InputError, match=r"record of =1\+1 \(2020-01 to 2024-12\) is too short"):
        folds_of(record[(record.region != "=1+1") | (record.date >= "2020")])
