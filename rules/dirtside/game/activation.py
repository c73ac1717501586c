"""The start and the end of any activation."""

from rules.dirtside.events.air import FormedUp
from rules.dirtside.events.artillery import Relocated
from rules.dirtside.events.bookkeeping import Noted
from rules.dirtside.events.fire import SystemsRepairRolled
from rules.dirtside.events.sequence import Activated, ActivationEnded
from rules.dirtside.game import casevac, escorts, hazards, hidden, morale, objectives
from rules.dirtside.game.batteries import calibre, working_guns
from rules.dirtside.game.play import Play
from rules.dirtside.game.routes import full_move
from rules.dirtside.pieces import Place
from rules.dirtside.procedures import Acting, Activation, Closing, Effort
from rules.engine.dice import Die

REPAIR_NEEDS = 6
REPAIR_NEEDS_WITH_BACKUPS = 3


def begin(play: Play, key: str, purpose: str = "", *, within: bool = False) -> None:
    """Whatever is pushed after this happens before the activation closes."""
    unit = play.state.units[key]
    if unit.place is Place.TABLE:
        hidden.reveal(play, key)
    play.emit(Activated(key, purpose, within))
    efforts = {
        element.key: Effort(spent=full_move(play, element) / 2)
        for element in play.state.members(key)
        if element.half_move_owed
    }
    play.emit(
        Noted(
            Activation(
                key, unit.side, efforts, unit.under_fire, unit.advanced, frenzied=unit.frenzied
            )
        )
    )
    play.push(Closing(key))


def repair_systems(play: Play, unit: str) -> None:
    for element in play.state.members(unit):
        if element.systems_down and element.vehicle:
            needs = REPAIR_NEEDS_WITH_BACKUPS if element.vehicle.backup_systems else REPAIR_NEEDS
            roll = play.dice.roll(Die.D6, element.key, "systems repair")
            play.emit(SystemsRepairRolled(unit, element.key, roll, needs, roll.score >= needs))


def stop_if_helpless(play: Play, acting: Acting) -> bool:
    helpless = play.state.units[acting.unit].panicked or not play.state.members(acting.unit)
    if helpless:
        play.pop()
    return helpless


def close(play: Play, closing: Closing) -> None:
    play.pop()
    unit, activation = closing.unit, play.state.activations[closing.unit]
    busy = [
        e
        for e in play.state.exposed(unit)
        if activation.effort(e.key).acted or activation.effort(e.key).moved
    ]
    hazards.endanger(play, unit, busy, {})
    hazards.arm_mines(play, unit)
    casevac.tend(play, unit)
    escorts.capture(play, unit)
    if play.state.units[unit].scattered and play.table.in_formation(play.state.mobile(unit)):
        play.emit(FormedUp(unit))
    # An objective that was contested when the unit reached it may be clear by now.
    objectives.take(play, unit, {})
    guns = working_guns(play.state, unit)
    scooted = guns and all(activation.effort(gun.key).spent for gun in guns)
    limbered = any(calibre(each) and each.carrier for each in play.state.members(unit))
    if (scooted or limbered) and play.state.units[unit].missions_from_spot:
        play.emit(Relocated(unit))
    play.emit(ActivationEnded(unit))
    if activation.repulsed and play.state.members(unit):
        morale.mark_under_fire(play, unit)
