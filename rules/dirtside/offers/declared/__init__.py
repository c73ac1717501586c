"""Offers for a real table: a platoon acts at one tap, and the players do the measuring."""

from collections.abc import Callable, Iterable
from typing import Any

from rules.dirtside.offers import combat, manoeuvre, sequence, support
from rules.dirtside.offers.declared import fire, moves, strikes
from rules.dirtside.offers.menu import Menu
from rules.engine.decisions import Offer

Builder = Callable[[Menu[Any]], Iterable[Offer]]

INSTEAD_OF: dict[Builder, Builder] = {
    sequence.placing: moves.placing,
    manoeuvre.moving: moves.moving,
    manoeuvre.charging: moves.charging,
    combat.firing: fire.firing,
    combat.opportunity: fire.opportunity,
    combat.holding: fire.holding,
    combat.flak: fire.flak,
    support.artillery: strikes.artillery,
    support.calls: strikes.calls,
    support.sorties: strikes.sorties,
}
