"""The ensembles of a projection, gathered into the tables that users read."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from aridcast.projection.bands import typical
from aridcast.projection.ensemble import Ensemble
from aridcast.projection.plan import ProjectionPlan

# The tables that stack the ensembles' own, and their first columns.
STACKED = {
    "projection": ["date"],
    "drought_risk": ["year"],
    "annual": ["year"],
    "decades": ["decade"],
    "growing_seasons": ["year"],
    "effects": [],
}
PROJECTION_TABLES = (*STACKED, "projection_summary", "scenario_changes")
WHOLE_NUMBERS = r"^(tipping_year|rank|peak_month)"


def projection_tables(
    plan: ProjectionPlan, ensembles: Sequence[Ensemble], observed: Mapping[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """By file name. A table that would be empty is left out."""
    labels = pd.DataFrame({"region": e.region, "scenario": e.scenario} for e in ensembles)
    caveats, tables = pd.DataFrame(e.caveats for e in ensembles), {}
    for name, first in STACKED.items():
        parts = {n: e.tables[name] for n, e in enumerate(ensembles) if len(e.tables.get(name, ()))}
        if parts:
            table = pd.concat(parts).droplevel(1).join(labels).join(caveats)
            keys = [*first, *labels]
            table = table[keys + [column for column in table if column not in keys]]
            tables[name] = pd.concat([observed.get(name), table], ignore_index=True)[list(table)]
    summaries = pd.DataFrame(e.summary for e in ensembles)
    tables["projection_summary"] = labels.join([summaries, _ranks(ensembles, labels), caveats])
    if len(plan.pathways) > 1:
        changes = [pathway.table for pathway in plan.pathways[1:]]
        tables["scenario_changes"] = pd.concat(changes, ignore_index=True)
    return {
        name: table.astype(dict.fromkeys(table.filter(regex=WHOLE_NUMBERS), "Int64"))
        for name, table in tables.items()
    }


def _ranks(ensembles: Sequence[Ensemble], labels: pd.DataFrame) -> pd.DataFrame:
    """Within each scenario and chain, 1 is the region that loses most. No change has no rank."""
    parts = []
    for rows in labels.groupby("scenario").indices.values():
        losses = np.column_stack([ensembles[row].loss for row in rows])
        ranks = typical(rankdata(-losses, "min", axis=1), "rank")
        ranks["rank"] = rankdata(-losses.mean(axis=0), "min")
        parts.append(pd.DataFrame(ranks, rows) * (1 if losses.any() else np.nan))
    return pd.concat(parts)
