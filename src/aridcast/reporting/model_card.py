"""A registered version's model card, in Markdown."""

import re
from collections.abc import Sequence

import pandas as pd

from aridcast.data.months import span_label
from aridcast.errors import some_of
from aridcast.evaluation.bootstrap import skilful_leads
from aridcast.models.forecaster_files import FORMAT_VERSION
from aridcast.models.recipe import BASELINES
from aridcast.models.saved_model import SavedModel
from aridcast.reporting.tables import SIMULATED_NOTE

MOST_NAMED = 30
SCORES = {
    "cv_rmse": "CV RMSE",
    "cv_skill": "CV skill",
    "test_rmse": "Test RMSE",
    "test_r2": "Test R²",
}


def model_card(model: SavedModel, leaderboard: pd.DataFrame, findings: Sequence[str]) -> str:
    panel, outlook = model.history, model.outlook
    regions, fitted = list(panel.series), next(iter(outlook.members.values()))
    fit_end = next(iter(fitted.regions.values())).transform.fit_end
    facts = {
        "Data": f"{panel.label}, {span_label(panel.span)}, hash {panel.digest()[:12]}",
        "Inputs": ", ".join(["its own past", *panel.drivers]),
        "Fitted on": span_label(range(panel.span.start, fit_end)),
        f"Regions ({len(regions)})": some_of(regions, MOST_NAMED),
        "Projection model": model.projection.recipe.name if model.projection else "none",
        "Format version": str(FORMAT_VERSION),
    }
    shown = leaderboard[leaderboard.selected | leaderboard.model.isin(BASELINES)]
    limits = [*[SIMULATED_NOTE] * panel.simulated, *findings]
    if outlook.backtest.by_lead:
        leads = skilful_leads(pd.DataFrame(outlook.backtest.by_lead))
        limits.append(f"Skill over climatology is established for {leads} month(s) ahead.")
    limits.append(
        "It knows only these regions, and assumes that sensor and land use stay the same."
    )
    return "\n".join(
        [
            f"**{_text(outlook.recipe.name)}** for {panel.label}",
            "",
            *(f"- {name}: {_text(value)}" for name, value in facts.items()),
            "",
            "**One month ahead, beside the baselines**",
            "",
            *(
                f"- {_text(row['model'])}: "
                + ", ".join(f"{name} {row[key]:.4f}" for key, name in SCORES.items())
                for _, row in shown.iterrows()
            ),
            "",
            "**Findings and limits**",
            "",
            *(f"- {_text(limit)}" for limit in limits),
            "",
        ]
    )


def _text(words: str) -> str:
    """Regions' names are the user's, and must not become links, images or tags."""
    marks = r"[\\`*\[\]<>|~&]|(?<!\w)_|_(?!\w)|:(?=//)"
    return re.sub(marks, lambda mark: f"&#{ord(mark[0])};", words)
