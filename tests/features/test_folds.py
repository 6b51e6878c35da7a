import pytest
from helpers import panel_of, small_record, study

from aridcast import InputError
from aridcast.data.months import january
from aridcast.data.simulator import simulated_sample
from aridcast.features.folds import make_folds


def folds_of(record, name="vegetation-paper", **settings):
    chosen = study(name, **settings)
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


@pytest.mark.parametrize(
    ("length", "blocks"),
    [
        (6, [(2023, 2023)]),
        (9, [(2020, 2020), (2021, 2021), (2022, 2022)]),
        (30, [(2004, 2006), (2007, 2009), (2010, 2012), (2013, 2015), (2016, 2018)]),
    ],
)
def test_default_folds_are_whole_years_up_to_the_test_after_four_of_training(length, blocks):
    *cv, final = folds_of(simulated_sample(length), "vegetation")
    assert [fold.scored["cv"] for fold in cv] == [years(*block) for block in blocks]
    assert all(fold.fit_end == fold.scored["cv"].start and not fold.stopping for fold in cv)
    assert final.scored == {"test": years(blocks[-1][1] + 1, 2024)}
    assert final.fit_end == final.scored["test"].start


def test_default_final_fit_keeps_to_a_given_training_end():
    final = folds_of(small_record(), "vegetation", split__train_end=2021, split__test_start=2023)[
        -1
    ]
    assert (final.fit_end, final.stopping) == (january(2022), years(2022, 2022))
    with pytest.raises(InputError, match="leaves 36 months"):
        folds_of(simulated_sample(5), "vegetation")
