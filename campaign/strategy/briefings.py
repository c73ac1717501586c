"""Telling a computer faction what a player in its place could read, and nothing else."""

import hmac
from collections import Counter
from collections.abc import Collection

from django.db.models import Max

from campaign.forces.models import ElementStatus, Unit
from campaign.logistics.models import PurchaseKind
from campaign.logistics.quartermaster import Quartermaster, staffs_of
from campaign.logistics.rear import Rear
from campaign.theatre.knowledge import KnownWar, wars_known_by
from campaign.war.models import Participant, Tally, Turn
from rules.campaign.stores import is_munition
from rules.campaign.strategy import Briefing, Condition, Ware
from rules.engine.picture import Symbol
from rules.engine.troops import Confidence

# The share of its worth that a unit keeps.
_NERVE = {Confidence.CONFIDENT: 1.0, Confidence.STEADY: 0.9, Confidence.SHAKEN: 0.65}
BROKEN, DAMAGED, NO_AMMUNITION, NO_FUEL = 0.35, 0.5, 0.7, 0.85


def briefings_of(turn: Turn, factions: Collection[str]) -> dict[str, Briefing]:
    """By key, from one reading of the war."""
    rear = Rear(turn)
    known = wars_known_by(rear, factions)
    last = Tally.objects.filter(
        turn__campaign=turn.campaign, turn__number=turn.number - 1, turn__abandoned=False
    )
    scores = dict(last.values_list("faction__key", "victory_points"))
    parts = Participant.objects.filter(
        faction__campaign=turn.campaign, engagement__turn__abandoned=False
    )
    fought = dict(parts.order_by().values_list("faction").annotate(Max("engagement__turn__number")))
    return {
        key: _briefing(known[key], staff, scores, fought.get(staff.faction.pk, 0))
        for staff in staffs_of(rear)
        if (key := staff.faction.key) in factions
    }


def _briefing(war: KnownWar, staff: Quartermaster, scores: dict[str, int], fought: int) -> Briefing:
    key, turn = staff.faction.key, war.turn
    supply, secret = war.supply[key], turn.campaign.seed.encode()
    return Briefing(
        faction=key,
        turn=turn.number,
        board=war.board,
        sightings=tuple(war.sightings),
        conditions={group: _condition(staff, units) for group, units in staff.groups.items()},
        supplied=supply.supplied,
        depots=tuple(d.sector for d in supply.depots if d.supplies and d.stock is not None),
        scores=scores,
        quiet_turns=max(0, turn.number - 1 - fought),
        funds=staff.funds,
        wares=_wares(staff),
        on_order=any(p.kind == PurchaseKind.UNIT for p in staff.on_order),
        whim=hmac.new(secret, f"strategy/{turn.number}/{key}".encode(), "sha256").hexdigest(),
    )


def _condition(staff: Quartermaster, units: list[Unit]) -> Condition:
    points = sum(element.design.points for unit in units for element in unit.fit_elements)
    wrecks = (e for unit in units for e in unit.elements_that_are(ElementStatus.WRECK))
    held = (staff.needs(unit).held for unit in units if unit.munitions)
    return Condition(
        readiness=sum(_worth(staff, unit) for unit in units) / max(1, points),
        wrecks=sum(wreck.design.points for wreck in wrecks),
        shells=sum(n for stock in held for store, n in stock.items() if is_munition(store)),
        force=units[0].group.force_id,
    )


def _worth(staff: Quartermaster, unit: Unit) -> float:
    needs = staff.needs(unit)
    worth = sum(e.design.points * (DAMAGED if e.damage else 1) for e in unit.fit_elements)
    worth *= NO_AMMUNITION if needs.appetite.out_of_ammunition(needs.held, staff.rules) else 1
    worth *= NO_FUEL if needs.appetite.out_of_fuel(needs.held, staff.rules) else 1
    return worth * _NERVE.get(Confidence(unit.confidence), BROKEN)


def _wares(staff: Quartermaster) -> tuple[Ware, ...]:
    serving = Counter(e.design for u in staff.units for e in u.establishment if not e.captured)
    return tuple(
        Ware(str(design.uuid), str(design), Symbol(design.symbol), design.price, count)
        for design, count in serving.items()
        if not design.profile.strongpoint
    )
