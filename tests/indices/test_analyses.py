import numpy as np
import pandas as pd
import pytest

from aridcast.indices.analyses import decomposition, drought_events
from aridcast.indices.classes import classify


def table_of(**regions):
    return pd.concat(
        (
            pd.DataFrame(
                {"date": pd.date_range("2000", periods=len(v), freq="MS"), "region": r, "value": v}
            )
            for r, v in regions.items()
        ),
        ignore_index=True,
    )


def test_class_limits_are_the_papers():
    values = np.array([-2.5, -2, -1.99, -1.5, -1, -0.5, 0.49, 0.5, np.nan])
    assert classify(values).tolist() == [
        *(
            "extreme",
            "extreme",
            "severe",
            "moderate",
            "mild",
            "no_drought",
            "no_drought",
            "wet",
            None,
        )
    ]


def test_event_is_a_negative_run_that_reaches_moderate_drought():
    events = drought_events(
        table_of(a=[1, -0.2, -1.6, -0.2, 0.1, -0.9, 0.3, -2.0], b=[-1.1, np.nan, -1.2, 1])
    )
    assert events[["region", "duration", "peak_class", "complete"]].to_numpy().tolist() == [
        ["a", 3, "severe", True],
        ["a", 1, "extreme", False],
        ["b", 1, "moderate", False],
        ["b", 1, "moderate", False],
    ]
    assert (events.start[0], events.severity[0]) == (pd.Timestamp("2000-02"), pytest.approx(2))
    assert drought_events(table_of(a=[1.0, 2.0])).empty


def test_decomposition_recovers_a_line_and_a_cycle():
    months = np.arange(60)
    line, cycle = months / 30, np.sin(2 * np.pi * months / 12)
    parts = decomposition(table_of(a=line + cycle, b=-line)).query("region == 'a'")
    assert parts.trend.isna().tolist() == [True] * 6 + [False] * 48 + [True] * 6
    assert parts.trend[6:-6].tolist() == pytest.approx(line[6:-6])
    assert parts.seasonal.tolist() == pytest.approx(cycle)
    assert parts.residual.abs().max() < 1e-12
