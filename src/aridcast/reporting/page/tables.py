"""The report's tables."""

import pandas as pd

from aridcast.evaluation.paper_tables import statistics
from aridcast.indices.classes import CLASSES, LIMITS, classify
from aridcast.reporting.page.material import Material
from aridcast.reporting.projection_summary import overview_table
from aridcast.study_files import flatten

LEADERBOARD = [
    *("model", "cv_rmse", "cv_r2", "cv_skill", "stable", "selected", "test_rmse", "test_r2"),
    *("test_mae", "test_accuracy", "test_coverage", "reason"),
]


def leaderboard(material: Material) -> pd.DataFrame:
    # The tolerance behind the accuracy is EVI's.
    columns = [c for c in LEADERBOARD if c != "test_accuracy" or not material.study.drought]
    return material.tables["leaderboard"].filter(columns)


def selected_by_region(material: Material) -> pd.DataFrame:
    scores = material.tables["scores"]
    columns = ["rmse", "mae", "r2", "skill", *["accuracy"] * (not material.study.drought)]
    return scores.groupby(["region", "period"])[columns].mean().reset_index()


def record(material: Material) -> pd.DataFrame:
    return pd.DataFrame(
        {"region": region, "from": f"{rows.date.min():%Y-%m}", "to": f"{rows.date.max():%Y-%m}"}
        | {"gaps": rows.value.isna().sum(), "lowest": rows.value.min(), "highest": rows.value.max()}
        | statistics(rows.value)
        for region, rows in material.observed.groupby("region")
    )


def drought_classes(material: Material) -> pd.DataFrame:
    shares = pd.Series(classify(material.observed.value.dropna().to_numpy())).value_counts(
        normalize=True
    )
    limits = [
        f"up to {LIMITS[0]}",
        *map("{} to {}".format, LIMITS, LIMITS[1:]),
        f"from {LIMITS[-1]}",
    ]
    return pd.DataFrame(
        {"class": CLASSES, "spei": limits, "share": shares.reindex(CLASSES, fill_value=0).array}
    )


def status(material: Material) -> pd.DataFrame:
    table = material.tables["status"]
    return table.filter(
        ["region", "date", "observed", "normal", "status", "rain_3_months", "normal_rain_3_months"]
    )


def seasons(material: Material) -> pd.DataFrame:
    table = material.tables["seasons"]
    return table.filter(
        [
            "region",
            "season",
            "end",
            "total",
            "lower",
            "upper",
            "normal",
            "below_normal",
            "near_normal",
            "above_normal",
        ]
    )


def scenarios(material: Material) -> pd.DataFrame:
    by_scenario = material.tables["projection_summary"].groupby("scenario", sort=False)
    table = by_scenario.agg({"warming": "mean", "rain_percent": "mean", "beyond_range_sd": "max"})
    return table.rename(index=material.scenario_label).reset_index()


def risk_by_region(material: Material) -> pd.DataFrame:
    summary = _distinct(material, "projection_summary")
    table = overview_table(summary, by_region=True)
    return table.join(
        summary.filter(["rank", "tipping_probability", "tipping_year"]).convert_dtypes()
    )


def decades(material: Material) -> pd.DataFrame:
    columns = ["region", "scenario", "decade", "years", "mean", "lower", "upper"]
    change = "delta" if material.study.drought else "delta_percent"
    return _distinct(material, "decades")[[*columns, change, "any_drought"]]


def effects(material: Material) -> pd.DataFrame:
    return material.tables["effects"].filter(
        regex="^(region|scenario|effect|verdict|delta_percent.*)$"
    )


def settings(material: Material) -> pd.DataFrame:
    values = flatten(
        material.study.model_dump(
            mode="json", exclude={"source", "policy", "scenarios", "coordinates", "jobs"}
        )
    )
    rows = (
        (key, ", ".join(map(str, v)) if isinstance(v, list) else str(v))
        for key, v in values
        if v not in (None, [])
    )
    return pd.DataFrame(rows, columns=["setting", "value"])


def _distinct(material: Material, name: str) -> pd.DataFrame:
    table = material.tables[name]
    return table[table.scenario.isin(material.distinct_scenarios)].reset_index(drop=True)
