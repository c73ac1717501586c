"""Confidence and reaction tests, panic, rallying and the loss of command."""

from rules.dirtside.equipment import AIRCRAFT, Mobility
from rules.dirtside.events import morale as events
from rules.dirtside.events.bookkeeping import Attacked
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.nerve import levels_lost, successor_leadership
from rules.dirtside.pieces import Element, Unit
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.troops import Confidence

PANIC_THREAT = 2


def is_infantry(state: State, unit: str) -> bool:
    """Troops in APCs count as armour. On foot or in trucks, the whole unit is infantry."""
    for element in state.members(unit):
        if element.team:
            carrier = state.elements[element.carrier].vehicle if element.carrier else None
            if carrier is None or (carrier.armour == 0 and carrier.mobility not in AIRCRAFT):
                return True
    return False


def will_not_fire(state: State, unit: str) -> bool:
    """Routed armour may still return fire."""
    return state.units[unit].confidence is Confidence.ROUTED and is_infantry(state, unit)


def at_worst(unit: Unit, level: Confidence) -> bool:
    """The unit has sunk to this level, or lower."""
    return unit.confidence.rank <= level.rank


def _reasons(unit: Unit, threat: int, why: str) -> tuple[str, ...]:
    return (
        f"{unit.quality.capitalize()}: {unit.quality.die.name}",
        f"Must beat {unit.leadership + threat}: leadership {unit.leadership}, +{threat} for {why}",
    )


def confidence_test(play: Play, key: str, threat: int, why: str) -> bool:
    unit = play.state.units[key]
    if unit.fearless or unit.frenzied:
        return True
    roll = play.dice.roll(unit.quality.die, key, "confidence test")
    lost = levels_lost(roll.score, unit.leadership, threat)
    confidence = unit.confidence.shifted(-lost)
    fell = min(lost, max(unit.confidence.rank, 1))  # there is nothing below Routed
    play.emit(events.ConfidenceTested(key, roll, fell, confidence, _reasons(unit, threat, why)))
    return not lost


def reaction_test(play: Play, key: str, threat: int, *, to: str, why: str, rule: str) -> bool:
    unit = play.state.units[key]
    pilots = any(element.mobility is Mobility.AEROSPACE for element in play.state.members(key))
    if unit.frenzied or (unit.fearless and not pilots):
        return True
    roll = play.dice.roll(unit.quality.die, key, "reaction test")
    passed = not levels_lost(roll.score, unit.leadership, threat)
    play.emit(events.ReactionTested(key, to, roll, passed, _reasons(unit, threat, why), rule))
    return passed


def come_under_attack(play: Play, key: str, attacker: str) -> None:
    """Note who attacked, for return fire. A green unit's first attack may panic it."""
    first_shock = play.state.units[key].can_panic
    play.emit(Attacked(key, attacker))
    if first_shock and not reaction_test(
        play, key, PANIC_THREAT, to="keep its head", why="its first attack", rule="DS-5.6"
    ):
        play.emit(events.Panicked(key))


def mark_under_fire(play: Play, key: str) -> None:
    unit = play.state.units[key]
    if not unit.under_fire and not unit.fearless:
        play.emit(events.CameUnderFire(key))


def enrage(play: Play, key: str, why: str) -> None:
    """Aliens go berserk where humans would waver."""
    unit = play.state.units[key]
    if play.state.sides[unit.side].role.frenzy and not (unit.frenzied or unit.fearless):
        play.emit(events.Frenzied(key, why))


def seen_falling_back(play: Play, key: str) -> None:
    state = play.state
    enemy = state.enemy_of(state.units[key].side)
    for unit in state.fielded(enemy) if state.sides[enemy].role.frenzy else ():
        pairs = ((a, b) for a in state.exposed(unit.key) for b in state.exposed(key))
        calm = unit.known and not (unit.frenzied or unit.fearless)
        if calm and any(play.table.sees(a, b) for a, b in pairs):
            enrage(play, unit.key, "the sight of an enemy falling back")


def replace_leader(play: Play, key: str) -> None:
    if play.state.units[key].fearless:
        return
    roll = play.dice.roll(Die.D6, key, "successor")
    leadership = successor_leadership(roll.score, play.state.units[key].leadership)
    play.emit(events.LeaderReplaced(key, roll, leadership))


def lose_command(play: Play, side: str) -> None:
    if play.state.sides[side].command_lost_in is not None:
        return
    play.emit(events.CommandLost(side))
    for unit in list(play.state.units.values()):
        shakeable = not unit.fearless and unit.confidence is not Confidence.ROUTED
        if unit.side == side and shakeable and play.state.members(unit.key):
            lower = unit.confidence.shifted(-1)
            play.emit(events.ConfidenceChanged(unit.key, lower, "command is lost", "DS-5.11"))


def check_rally(scene: Scene, unit: Unit) -> Element:
    """Returns the command element that would rally the unit."""
    elements = scene.state.elements.values()
    command = next((e for e in elements if e.command and e.side == unit.side), None)
    if command is None or not (command.present and command.placed):
        message = "Only a command element on the table can rally a unit. Activate it instead."
        raise Refused("no_command", "DS-5.12", message)
    if unit.confidence is Confidence.CONFIDENT:
        raise Refused("confident", "DS-5.12", f"{unit.name} is Confident already. Activate it.")
    if unit.frenzied:
        raise Refused("frenzy", "DS-11.24", f"{unit.name} is in a frenzy. Activate it.")
    if unit.panicked:
        message = f"{unit.name} is panicking. Activate it, so that it recovers."
        raise Refused("panicked", "DS-5.6", message)
    return command


def roll_rally(play: Play, unit: Unit, command: Element) -> None:
    commander = play.state.units[command.unit].leadership
    roll = play.dice.roll(unit.quality.die, unit.key, "rally")
    rallied = not levels_lost(roll.score, unit.leadership, commander)
    reasons = _reasons(unit, commander, "the command unit's leadership")
    play.emit(
        events.RallyRolled(unit.key, roll, rallied, unit.confidence.shifted(rallied), reasons)
    )
