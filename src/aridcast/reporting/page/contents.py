"""Which figures and tables a report has, in order, and what each shows."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from aridcast.reporting.page import tables
from aridcast.reporting.page.figures import models, projection, record
from aridcast.reporting.page.material import Material


class Plot(NamedTuple):
    """``name`` is its file's. It is left out without the table or fact that it ``needs``."""

    name: str
    needs: str
    make: Callable[[Material], Figure]
    caption: str


class Listing(NamedTuple):
    name: str
    needs: str
    make: Callable[[Material], pd.DataFrame]
    caption: str


def _logged(name: str) -> Callable[[Material], pd.DataFrame]:
    return lambda material: material.tables[name].drop(columns="data", errors="ignore")


# By heading: the step whose findings stand there, and the items.
SECTIONS: dict[str, tuple[str, list[Plot | Listing]]] = {
    "The coming months": (
        "forecast",
        [
            Plot("forecast", "forecast", record.forecast, "The last two years, and the forecast."),
            Plot(
                "forecast_chances",
                "forecast",
                record.chances,
                "The chance of a poor month: below normal, or for SPEI in moderate drought "
                "or worse.",
            ),
            Listing("status", "status", tables.status, "The last measured month."),
            Listing(
                "seasons", "seasons", tables.seasons, "The growing season's total, and its chances."
            ),
        ],
    ),
    "The coming decades": (
        "project",
        [
            Plot(
                "risk_by_region",
                "projection",
                projection.ranking,
                "The last ten years, with 90% bands. The hardest hit region is at the top.",
            ),
            Listing(
                "risk_by_region",
                "projection",
                tables.risk_by_region,
                "The last ten years, by region.",
            ),
            Listing(
                "scenarios",
                "projection",
                tables.scenarios,
                "The scenarios in their last year, and how many standard deviations they lie "
                "outside the observed years.",
            ),
            Plot(
                "projection",
                "projection",
                projection.annual,
                "Annual means. Nine in ten years fall in the bands of the baseline and the "
                "harshest scenario.",
            ),
            Plot(
                "projection_monthly",
                "projection",
                projection.monthly,
                "One region month by month, and the width of its band.",
            ),
            Plot(
                "change",
                "scenario_changes",
                projection.change,
                "The change from the baseline in the same weather, with 90% bands.",
            ),
            Plot(
                "drought_risk",
                "projection",
                projection.risk,
                "Drought, year by year. Small wiggles are chance.",
            ),
            Plot(
                "effects",
                "effects",
                projection.effects,
                "Rain and warming apart. Warming counts above only where it is determined.",
            ),
            Listing(
                "effects", "effects", tables.effects, "The effects of rain and warming, in percent."
            ),
            Plot(
                "phenology",
                "growing_seasons",
                projection.phenology,
                "The main growing season. Projected lines are means of many years, so they vary "
                "less than observed ones.",
            ),
            Plot(
                "tipping",
                "growing_seasons",
                projection.tipping,
                "The mean of all chains, and the limit: one standard deviation below the "
                "observed mean. Single chains cross it more often.",
            ),
            Plot(
                "spread",
                "several_sources",
                projection.spread,
                "Where the uncertainty of the last ten years' mean comes from.",
            ),
            Listing(
                "decades",
                "decades",
                tables.decades,
                "Decades, with the chance of at least one drought.",
            ),
        ],
    ),
    "How good is the model?": (
        "select",
        [
            Plot(
                "models",
                "leaderboard",
                models.comparison,
                "Every model one month ahead, the best in cross-validation first.",
            ),
            Listing(
                "leaderboard",
                "leaderboard",
                tables.leaderboard,
                "The leaderboard. Skill is the share by which errors are smaller than "
                "climatology's.",
            ),
            Plot(
                "models_by_region",
                "test_predictions",
                models.by_region,
                "The test years, by region and model.",
            ),
            Plot(
                "test_years",
                "test_predictions",
                models.held_out,
                "The test years, which chose nothing.",
            ),
            Plot(
                "test_scatter",
                "test_predictions",
                models.scatter,
                "The same months, for all regions.",
            ),
            Listing(
                "scores_by_region",
                "scores",
                tables.selected_by_region,
                "The selected model, by region.",
            ),
            Plot(
                "skill_and_calibration",
                "by_lead",
                models.skill_and_calibration,
                "How far ahead the model has skill, and whether its intervals hold.",
            ),
            Plot(
                "drivers",
                "importance",
                models.drivers,
                "What the model relies on. That is not proof of a cause.",
            ),
        ],
    ),
    "Optimizers": (
        "",
        [
            Listing(
                "optimizers", "optimizers", _logged("optimizers"), "Errors with each optimizer."
            ),
            Listing(
                "optimizer_statistics",
                "optimizer_statistics",
                _logged("optimizer_statistics"),
                "Statistics of the observed and predicted test months.",
            ),
        ],
    ),
    "The record": (
        "",
        [
            Plot("record", "leaderboard", record.series, "The data that the models learnt from."),
            Plot(
                "components",
                "leaderboard",
                record.components,
                "One region's trend, season and remainder.",
            ),
            Listing("record", "leaderboard", tables.record, "Statistics of each region's months."),
            Listing(
                "drought_classes",
                "spei",
                tables.drought_classes,
                "The drought classes, and their share of the observed months.",
            ),
            Listing("settings", "leaderboard", tables.settings, "The study's settings."),
        ],
    ),
}
# Drawn by the comparison of optimizers itself.
OPTIMIZER_FIGURES = {
    "optimizer_scatter": "Predicted against observed, with each optimizer.",
    "optimizer_distributions": "Normal curves of the test months.",
    "optimizer_free_run": (
        "Each model fed its own output. In the grey years it has no proven skill."
    ),
}


def items_of(material: Material) -> dict[str, list[Plot | Listing]]:
    present = {name for name, table in material.tables.items() if len(table)}
    shares = material.tables.get("projection_summary", pd.DataFrame()).filter(regex="^share_")
    present |= {"several_sources"} if shares.any().sum() > 1 else set()
    present |= {"spei"} if material.study.drought else set()
    return {
        title: [i for i in items if i.needs in present] for title, (_, items) in SECTIONS.items()
    }
