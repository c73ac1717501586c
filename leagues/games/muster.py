"""An escalation force as one visitor may see it, for its page and the API."""

from msgspec import Struct

from leagues.access import Visit
from leagues.games import escalation
from leagues.games.models import EscalationForce
from leagues.games.veterans import Veterans, strength_of
from leagues.lists import sees_secret_lists
from leagues.models import Entry
from rules.campaign.experience import Dilution
from rules.engine.troops import Quality
from rules.forces.roster import Condition, PastLine


class VeteranElement(Struct):
    number: int
    name: str
    design: str
    points: int
    condition: Condition
    damage: tuple[str, ...]
    repair_points: int  # 0 if it needs none


class VeteranUnit(Struct):
    number: int
    name: str
    leader: str
    quality: Quality
    leadership: int
    experience: int
    points: int
    strength: int
    is_disbanded: bool
    stays_at_home: bool  # the next game's limit has no room for it
    replacement_warning: str  # what one more replacement would do to its quality
    elements: list[VeteranElement]
    history: tuple[PastLine, ...]


class Muster(Struct):
    name: str
    player: str
    battles: int
    points: int
    repairs: int
    limit: int | None
    spare: int | None
    is_up_to_date: bool  # otherwise it is as its last battle left it
    may_change: bool
    why_fixed: str
    units: list[VeteranUnit]


def keeps(visit: Visit, entry: Entry) -> bool:
    """Its player; or, for a player with no account, a secretary."""
    stands_in = visit.is_secretary and entry.player.user_id is None
    return entry.player_id == visit.player_id or stands_in


def muster_of(entry: Entry, visit: Visit) -> Muster | None:
    """None if the visitor may see nothing of it. What was added since a battle is a secret."""
    if not entry.division.escalates or not (force := escalation.force_of(entry)):
        return None
    season, is_keeper = entry.division.season, keeps(visit, entry)
    sees_all = is_keeper or season.is_closed or sees_secret_lists(visit, season)
    if not sees_all:
        listed = escalation.founding_list(entry)
        if listed and not listed.round.has_started:
            return None
    veterans, limit = force.veterans if sees_all else force.shown, escalation.limit_for(entry)
    why = escalation.why_fixed(entry, force) if is_keeper else ""
    points, fielded = veterans.points(force.workshop), veterans.fielded(limit, force.workshop)
    return Muster(
        force.name,
        str(entry),
        veterans.battles,
        points,
        veterans.repairs,
        limit,
        spare=limit and limit - points,
        is_up_to_date=sees_all,
        may_change=is_keeper and not why,
        why_fixed=why,
        units=[_unit(force, veterans, n, fielded) for n, _ in enumerate(veterans.services, 1)],
    )


def _unit(
    force: EscalationForce, veterans: Veterans, number: int, fielded: list[int]
) -> VeteranUnit:
    unit, designs = veterans.roster.units[number - 1], veterans.roster.designs
    elements = [
        VeteranElement(
            place,
            each.name,
            designs[each.design].name,
            designs[each.design].points,
            each.condition,
            each.damage,
            veterans.repair_bill(number, place)
            * (each.condition is Condition.WRECK or bool(each.damage)),
        )
        for place, each in enumerate(unit.elements, 1)
    ]
    return VeteranUnit(
        number,
        unit.name,
        unit.leader,
        unit.quality,
        unit.leadership,
        unit.experience,
        veterans.points_of(number, force.workshop),
        strength_of(unit),
        is_disbanded=veterans.services[number - 1].disbanded,
        stays_at_home=number in veterans.numbers and number not in fielded,
        replacement_warning=_warning(veterans, number),
        elements=elements,
        history=unit.past,
    )


def _warning(veterans: Veterans, number: int) -> str:
    unit = veterans.roster.units[number - 1]
    lost = sum(each.condition is Condition.LOST for each in unit.elements)
    if lost == len(unit.elements):
        return "A replacement forms it again, as a green unit."
    effect = veterans.dilution_by_one(number) if lost else Dilution.NONE
    if effect is Dilution.NONE:
        return ""
    unless = " unless it passes a reaction test" * (effect is Dilution.TEST)
    return f"The next replacement drops it to {unit.quality.shifted(-1)}{unless}."
