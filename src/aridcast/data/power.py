"""What NASA POWER's files leave to their header block and their parameters' names."""

import re
from dataclasses import replace

from aridcast.data.table import Table

UNITS = {"prectotcorr": "mm/day", "prectot": "mm/day", "prectotcorr_sum": "mm"}
# In monthly files these two are the month's extremes, not its means.
DAILY_NAMES = {"t2m_min": "t2m_min_avg", "t2m_max": "t2m_max_avg"}


def with_power_facts(table: Table) -> Table:
    cells = table.cells
    if {"doy", "dy"}.intersection(table.headers):
        cells = cells.rename(columns=DAILY_NAMES)
    if place := re.search(r"Location: *Latitude +(-?\d+(?:\.\d+)?)", table.title, re.IGNORECASE):
        cells = cells.assign(latitude=float(place[1]))
    return replace(table, cells=cells, units=UNITS | dict(table.units))
