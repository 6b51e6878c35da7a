import numpy as np
import pytest

from aridcast.data.months import january, span_label
from aridcast.features.seasons import growing_seasons, next_to_end


def cycle(*green):
    return 0.1 + 0.3 * np.isin(np.arange(1, 13), green)


@pytest.mark.parametrize(
    ("green", "seasons"),
    [
        ((3, 4, 5), [range(2, 5)]),
        ((11, 12, 1, 2), [range(10, 14)]),
        ((4, 5, 8, 11, 12), [range(3, 5), range(10, 12)]),
        ((), []),
    ],
)
def test_northern_southern_and_double_seasons(green, seasons):
    assert growing_seasons(cycle(*green)) == seasons


@pytest.mark.parametrize(
    ("month", "expected"),
    [
        (1, "2024-11 to 2025-02"),
        (2, "2024-11 to 2025-02"),
        (3, "2025-11 to 2026-02"),
        (12, "2025-11 to 2026-02"),
    ],
)
def test_season_under_way_or_the_next(month, expected):
    assert span_label(next_to_end(range(10, 14), january(2025) + month - 1)) == expected
