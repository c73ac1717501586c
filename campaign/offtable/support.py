"""Help for a neighbouring battle: guns and aircraft on Support, and marching to the guns."""

from collections.abc import Sequence

from msgspec.structs import replace

from campaign.forces.models import Unit, UnitStatus
from campaign.forces.selectors import units_in_full
from campaign.history.models import Heading
from campaign.logistics.needs import profile_of
from campaign.offtable.fire import guns_fire
from campaign.offtable.models import Pledge
from campaign.theatre.plans import BattlePlan
from campaign.theatre.proceedings import Proceedings
from campaign.theatre.rosters import Rosters
from campaign.war.lineup import Army
from rules.campaign.offtable.support import Help, Promise, promises
from rules.campaign.theatre.board import Group
from rules.engine.setup import Posting
from rules.engine.workshop import Kind


def support_give(proceedings: Proceedings) -> None:
    """Settle who helps which battle. The guns that are left over bombard."""
    fights = proceedings.fights()
    made = _with_fuel(proceedings, promises(proceedings.board, fights, proceedings.orders))
    Pledge.objects.bulk_create(Pledge(turn=proceedings.turn, **each._asdict()) for each in made)
    busy = {key for fight in fights for key in fight.groups} | {each.group for each in made}
    guns_fire(proceedings, busy, contested={fight.sector for fight in fights})


def help_add(plan: BattlePlan) -> None:
    if plan.clash.is_ambush:
        return
    board, here = plan.proceedings.board, plan.sector.key
    pledges = Pledge.objects.filter(
        turn__campaign=plan.proceedings.campaign,
        turn__abandoned=False,
        turn__number=int(plan.clash.key.partition("/")[0]),  # a carried clash keeps its helpers
        sector=here,
    )
    near = {here, *board.atlas.exits(here)}
    helpers = {
        pledge.group: Help(pledge.help)
        for pledge in pledges
        if (group := board.groups.get(pledge.group)) and group.sector in near
    }
    if not helpers:
        return
    rows = units_in_full().filter(
        force__faction__campaign=plan.proceedings.campaign,
        group__key__in=helpers,
        status=UnitStatus.ACTIVE,
    )
    for key, kind in sorted(helpers.items()):
        group, units = board.groups[key], [unit for unit in rows if unit.group.key == key]
        if army := plan.army_of(group.faction):
            (_lend_fire if kind is Help.FIRE else _march)(plan, army, group, units)


def _with_fuel(proceedings: Proceedings, made: list[Promise]) -> list[Promise]:
    marchers = [each for each in made if each.help is Help.MARCH]
    if not marchers:
        return made
    rosters = Rosters(proceedings.turn)
    empty = {group.key for group in rosters.groups if rosters.fuel_range(group.pk) == 0}
    dry = {each: proceedings.board.groups[each.group] for each in marchers if each.group in empty}
    for group in dry.values():
        text = f"{group.name} had no fuel with which to march to the guns."
        proceedings.tell(group.faction, Heading.REINFORCEMENT, text, group.sector, urgent=True)
    return [each for each in made if each not in dry]


def _lend_fire(plan: BattlePlan, army: Army, group: Group, units: Sequence[Unit]) -> None:
    """Aircraft that fight over the table, as VTOLs do, must first fly to it."""
    guns = [unit for unit in units if _has_guns(unit) or unit.is_flight]
    if group.sector == plan.sector.key:
        army.postings |= {u.pk: Posting.OFF_TABLE for u in guns if u.posting != Posting.ORBIT}
        return
    fliers = [unit for unit in units if unit not in guns and _has_aircraft(unit)]
    if lent := plan.lend(army, guns, Posting.OFF_TABLE) + plan.lend(army, fliers, Posting.RESERVE):
        text = f"{group.name} lends {', '.join(map(str, lent))} to the {plan.title}."
        _tell(plan, army, group, Heading.ARTILLERY, text)


def _march(plan: BattlePlan, army: Army, group: Group, units: Sequence[Unit]) -> None:
    """Flights and guns in orbit would be there at once, which is what Support is for."""
    rules = plan.proceedings.turn.rules
    column = [unit for unit in units if unit.posting != Posting.ORBIT and not unit.is_flight]
    if plan.lend(army, column, Posting.RESERVE):
        terms = {"from_turn": rules.march_from_turn, "needs": rules.march_needs}
        army.role = replace(army.role, reinforcements=replace(army.role.reinforcements, **terms))
        text = (
            f"{group.name} marches to the guns of the {plan.title}. From battle turn "
            f"{rules.march_from_turn}, a D6 plus the turns elapsed must reach {rules.march_needs}."
        )
        _tell(plan, army, group, Heading.REINFORCEMENT, text)


def _tell(plan: BattlePlan, army: Army, group: Group, heading: Heading, text: str) -> None:
    fighters = {unit.force.faction.key for unit in army.units if unit.force.faction}
    for faction in sorted({group.faction, *fighters}):
        plan.proceedings.tell(faction, heading, text, plan.sector.key)


def _has_guns(unit: Unit) -> bool:
    return any(profile_of(element.design).gun_class for element in unit.fit_elements)


def _has_aircraft(unit: Unit) -> bool:
    return any(element.design.kind == Kind.AIRCRAFT for element in unit.fit_elements)
