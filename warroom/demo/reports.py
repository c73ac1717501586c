"""The demo's battles on a real table, typed in by their players."""

from msgspec.structs import replace

from accounts import access
from accounts.models import User
from battles.models import Battle, Mode
from battles.paper.dossier import Dossier, call_sign
from battles.paper.models import Version
from battles.paper.services import report_confirm, report_dispute, report_send, unit_call_up
from battles.paper.sheet import OwnPart, Sheet
from battles.services import battle_choose_way
from rules.engine.clerk import Claim
from rules.engine.report import Fate, UnitReport


def victory_agree(battle: Battle, winner: User, loser: User) -> None:
    number = _victory_claim(battle, winner).number
    units = _sheet(battle, loser).own_units.values()
    parts = {unit.key: OwnPart(leadership=unit.leadership, used_ammunition=True) for unit in units}
    report_confirm(battle, loser, number, parts)


def victory_dispute(battle: Battle, claimant: User, opponent: User) -> None:
    number = _victory_claim(battle, claimant).number
    note = "We still held Point Bravo when time was called, and only one of our tanks was lost."
    report_dispute(battle, opponent, number, note)


def _victory_claim(battle: Battle, author: User) -> Version:
    battle_choose_way(battle, Mode.REPORT_ONLY)
    own = _sheet(battle, author).own_units
    for unit in battle.setup.units:
        if unit.key not in own:
            unit_call_up(battle, author, call_sign(battle, unit.key))
    return report_send(battle, author, _victory(_sheet(battle, author)), after=0)


def _victory(sheet: Sheet) -> Claim:
    """The first troops met. Ours knocked out two tanks and had one damaged, and our guns fired."""
    (side, ours), (_, theirs) = sheet.shown
    start = sheet.masked(sheet.base)
    units = {unit.key: replace(unit, fought=True, seen=True) for unit in start.units}
    for unit in ours:
        fired = {munition: 1 for munition, markers in unit.munitions.items() if markers}
        units[unit.key] = replace(units[unit.key], used_ammunition=not fired, munitions_spent=fired)
    victims = [element.key for element in theirs[0].elements[-2:]]
    gunner, casualty = ours[0].elements[0].key, ours[0].elements[-1].key
    damage = sheet.blank.units[ours[0].key].elements[casualty].damages[:1]
    changes: dict[str, dict[str, object]] = {key: {"fate": Fate.KNOCKED_OUT} for key in victims}
    changes |= {gunner: {"kills": tuple(victims)}, casualty: {"damage": damage}}
    values = sheet.blank.objective_values
    return replace(
        start,
        units=tuple(_with(unit, changes) for unit in units.values()),
        objectives=tuple(
            replace(each, holder=side.key, value=values[each.name][0]) for each in start.objectives
        ),
        turns=sheet.battle.setup.scenario.turn_limit,
        ending=next(iter(sheet.blank.endings)),
    )


def _with(unit: UnitReport, changes: dict[str, dict[str, object]]) -> UnitReport:
    elements = (replace(element, **changes.get(element.key, {})) for element in unit.elements)
    return replace(unit, elements=tuple(elements))


def _sheet(battle: Battle, user: User) -> Sheet:
    return Dossier(battle, user, access.require(user, battle)).sheet
