"""A forecast in plain words."""

from collections.abc import Mapping

import pandas as pd

from aridcast.evaluation.bootstrap import skilful_leads
from aridcast.models.recipe import CLIMATOLOGY
from aridcast.reporting.findings import NO_SKILL
from aridcast.reporting.tables import SIMULATED_NOTE, as_text

SHOWN_LEADS = 3


def forecast_summary(tables: Mapping[str, pd.DataFrame], model: str, *, tilted: bool) -> str:
    status, forecast, seasons = tables["status"], tables["forecast"], tables.get("seasons")
    event = "moderate_or_worse" if seasons is None else "below_normal"
    words = "in moderate drought or worse" if seasons is None else "below normal"
    near = forecast[forecast.lead <= SHOWN_LEADS].set_index(["region", "lead"])[event]
    now = status.filter(["region", "date", "observed", "normal", "status"])
    now = now.assign(date=now.date.dt.strftime("%Y-%m"))
    lines = [
        f"\nThe last measured month, and the chance that each next one is {words}:",
        as_text(now.join(near.map(chance_in_words).unstack().add_prefix("+"), on="region")),
    ]
    if seasons is not None and len(seasons):
        totals = seasons[["region", "season"]].assign(
            ends=seasons.end.dt.year,
            **{c: seasons[f"{c}_normal"].map(chance_in_words) for c in ("below", "near", "above")},
        )
        lines += ["\nThe growing season's total, against normal:", as_text(totals)]

    skill = tables["forecast_skill"]
    rates = skill[["skill", "hit_rate", "false_alarm_rate", "coverage"]].map(_percent)
    lines += [
        f"\nThe backtest, with the hits and false alarms of warnings of a month {words}:",
        as_text(skill[["lead"]].join(rates)[: forecast.lead.max()]),
        "\n" + where_skill_ends(skill, model),
    ]
    if tilted:
        largest = forecast.rain_outlook_effect.abs().max()
        lines.append(
            f"The rain outlook moves the forecast by up to {largest:.4f}. The backtest and the "
            "intervals' widths are those without an outlook."
        )
    if "data" in forecast:
        lines.append(SIMULATED_NOTE)
    return "\n".join(lines)


def where_skill_ends(skill: pd.DataFrame, model: str) -> str:
    if model == CLIMATOLOGY:
        return f"{NO_SKILL} This forecast is the calendar month's mean."
    leads = skilful_leads(skill)
    if not leads:
        return "The model shows no clear skill even one month ahead: plan by the normal range."
    reach = f"The model beats climatology by more than noise up to {leads} month(s) ahead."
    return reach + " Beyond that, its skill is not established." * (leads < len(skill))


def _percent(share: float) -> str:
    return "-" if pd.isna(share) else f"{share:.0%}"


def chance_in_words(share: float) -> str:
    """Never certain."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else _percent(share)
