"""How the computer plays a faction on the map. Each choice is a pure function of a `Briefing`."""

from rules.campaign.strategy.briefing import Briefing, Condition, Ware
from rules.campaign.strategy.organisation import Merge, Split, regroupings
from rules.campaign.strategy.planner import orders_for
from rules.campaign.strategy.spending import NewDepot, NewUnit, purchases_for

__all__ = [
    "Briefing",
    "Condition",
    "Merge",
    "NewDepot",
    "NewUnit",
    "Split",
    "Ware",
    "orders_for",
    "purchases_for",
    "regroupings",
]
