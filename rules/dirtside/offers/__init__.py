"""The legal answers to each decision, from the deciding side's view.

Each is a candidate that has passed the very check that the order will meet.
"""

from collections.abc import Callable, Container, Iterable
from typing import Any

from rules.dirtside import procedures as p
from rules.dirtside.game.play import Scene
from rules.dirtside.offers import combat, declared, manoeuvre, sequence, support
from rules.dirtside.offers.menu import Menu
from rules.dirtside.state import State
from rules.engine.decisions import STAFF_ORDER, Offer
from rules.engine.setup import TableKind
from rules.ww2 import air_offers
from rules.ww2 import offers as period

_BUILDERS: dict[type[p.Waiting], tuple[Callable[[Menu[Any]], Iterable[Offer]], ...]] = {
    p.Placing: (sequence.placing,),
    p.Deploying: (sequence.deploying, period.plotting, sequence.finishing),
    p.Initiative: (sequence.initiative,),
    p.Choosing: (sequence.activating, sequence.declining, support.descents, support.unloading),
    p.Acting: (
        combat.firing,
        period.shelling,
        manoeuvre.moving,
        manoeuvre.stances,
        manoeuvre.transport,
        combat.assaulting,
        support.artillery,
        support.calls,
        support.sorties,
        air_offers.flying,
        support.engineering,
        period.signalling,
        support.screening,
        sequence.reorganising,
        sequence.ending,
    ),
    p.Opportunity: (combat.opportunity, combat.holding),
    p.Intercepting: (combat.intercepting,),
    p.Charging: (manoeuvre.charging,),
    p.Melee: (combat.melee,),
    p.Overrun: (combat.overrun,),
    p.Flak: (combat.flak,),
    p.Measuring: (sequence.measuring,),
    p.Attacking: (sequence.measuring,),
}


def offers_in(view: State, *, without: Container[object] = ()) -> list[Offer]:
    pending = view.stack[-1] if view.stack else None
    if not isinstance(pending, p.Waiting):
        return []
    if pending.staff:
        return [Offer(pending.prompt, STAFF_ORDER)]
    menu = Menu(Scene(view), pending)
    builders = (build for build in _BUILDERS[type(pending)] if build not in without)
    if view.table is TableKind.DECLARED:
        builders = (declared.INSTEAD_OF.get(build, build) for build in builders)
    return [offer for build in builders for offer in build(menu)]
