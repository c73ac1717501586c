"""A forecast in words and charts."""

from typing import Any

from campaign.forecasts.models import Forecast
from campaign.forecasts.selectors import outlook_so_far, why_stopped
from core.charts import Bar, BarChart, Histogram
from rules.forecast.estimate import stock_of
from rules.forecast.outlook import BANDS, Outlook, Share, SideOutlook
from rules.forecast.premise import MakeUp, Premise, attackers_on_foot
from rules.registry import ruleset_named


def news_of(forecast: Forecast, stopped: str) -> str:
    """It changes whenever the page should."""
    return f"{'stopped' if stopped else forecast.status}-{forecast.runs_done}"


def forecast_context(forecast: Forecast) -> dict[str, Any]:
    outlook, stopped = outlook_so_far(forecast), why_stopped(forecast)
    context = {
        "forecast": forecast,
        "stopped": stopped,
        "news": news_of(forecast, stopped),
        "outlook": outlook,
        "assumed": assumed(forecast.premise),
    }
    if outlook is None:
        return context
    colours = forecast.colours
    return context | {
        "stuck": max(forecast.runs_done - outlook.runs, 0),
        "lead": outlook.sides[0],
        "on_foot": _left_behind(forecast.premise, outlook),
        "results": _results(outlook, colours),
        "sides": [_side(side, colours[side.key], outlook.runs) for side in outlook.sides],
    }


def assumed(premise: Premise) -> list[str]:
    """What the runs take the enemy to be."""
    if (assumption := premise.assumption) is None:
        return ["The forces, their stocks and their doctrines are the true ones."]
    seen = [u.name for s in premise.setup.sides if s.key not in premise.known for u in s.units]
    is_stock = assumption.make_up is MakeUp.STOCK and stock_of(premise.setup.ruleset)
    spread = f", give or take {assumption.spread}%" * bool(assumption.spread)
    sentences = [f"The enemy has {assumption.points:,} points{spread}."]
    if seen:
        sentences.append(f"They include what you have seen: {', '.join(seen)}.")
    if premise.types:
        types = ", ".join(dict.fromkeys(premise.types))
        sentences.append(f"The types of unit that were sighted come first: {types}.")
    rest = "The rest are" if seen or premise.types else "It fields"
    units, quality = "stock units" if is_stock else "units like yours", assumption.quality
    return [
        *sentences,
        f"{rest} {units} of {quality or 'mixed'} quality, drawn afresh for each run.",
        "It is rested and supplied, and follows the usual doctrine.",
    ]


def _left_behind(premise: Premise, outlook: Outlook) -> list[str]:
    """The likely cause when a strong force loses with little loss: most runs last to the end."""
    limit = premise.setup.scenario.turn_limit
    if not limit or outlook.turns.mean < limit - 1:
        return []
    workshop = ruleset_named(premise.setup.ruleset).workshop
    return [unit.name for unit in attackers_on_foot(premise, workshop)]


def _results(outlook: Outlook, colours: dict[str, int]) -> BarChart:
    def bar(label: str, share: Share, colour: int = 0) -> Bar:
        words = f"{share.chance:.0%} ({100 * share.low:.0f} to {share.high:.0%})"
        return Bar(label, share.chance, words, low=share.low, high=share.high, colour=colour)

    first, *others = (bar(f"{s.name} wins", s.wins, colours[s.key]) for s in outlook.sides)
    return BarChart("The chance of each result", [first, bar("Draw", outlook.draws), *others])


def _side(side: SideOutlook, colour: int, runs: int) -> dict[str, Any]:
    losses = [
        Bar(
            unit.name,
            unit.lost.mean,
            f"{unit.lost.mean:.1f} of {unit.elements}",
            unit.elements,
            unit.lost.low,
            unit.lost.high,
            colour,
            f"wiped out in {unit.wiped_out:.0%}" if unit.wiped_out else "",
        )
        for unit in side.units
    ]
    spending = [
        Bar(
            f"{unit.name}: {each.munition}",
            each.spent.mean,
            f"{each.spent.mean:.1f} of {each.carried}",
            each.carried,
            each.spent.low,
            each.spent.high,
            colour,
        )
        for unit in side.units
        for each in unit.munitions
    ]
    firing = [
        Bar(unit.name, unit.uses_ammunition, f"{unit.uses_ammunition:.0%}", colour=colour)
        for unit in side.units
        if unit.uses_ammunition
    ]
    edges = [f"{100 * band // BANDS}%" for band in range(BANDS + 1)]
    shares = [count / runs for count in side.losses]
    return {
        "outlook": side,
        "colour": colour,
        "toll": Histogram("Share of its points lost", edges, shares, colour),
        "losses": BarChart("Elements lost", losses),
        "spending": BarChart("Markers fired", spending),
        "firing": BarChart("Chance of drawing on its ammunition", firing),
    }
