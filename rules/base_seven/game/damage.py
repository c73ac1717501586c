"""Allocating hits, saving them, and the morale checks that follow (B7-17 to B7-22)."""

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events.combat import MoraleChecked, Struck, Suppressed
from rules.base_seven.events.manoeuvre import Dismounted
from rules.base_seven.events.sequence import OrderChanged
from rules.base_seven.game.orders import FORWARD
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.game.transport import alongside
from rules.base_seven.numbers import Number, morale_number, save_number
from rules.base_seven.state import Element, Hits, Order, State
from rules.engine.decisions import Refused
from rules.engine.dice import Roll


def cover_of(scene: Scene, element: Element) -> int:
    """Passengers have their vehicle's. On a real table it is what was last declared."""
    element = scene.state.elements[element.carrier or element.key]
    return scene.map.cover(element) if scene.map else element.cover


def eligible(state: State, hits: Hits) -> list[Element]:
    """Elements out of coherency are hit last."""
    able = [each for each in state.standing(hits.target) if each.key in hits.among]
    return [each for each in able if each.key not in hits.strays] or able


def save_against(scene: Scene, hits: Hits, element: Element) -> Number:
    cover = 0 if hits.close else cover_of(scene, element)
    exposed = scene.state.units[element.unit].exposed
    return save_number(element.design, cover, hits.gun, exposed=exposed)


def best_able(scene: Scene, hits: Hits) -> Element:
    """Spare capacity goes first, then whatever is not yet damaged; and of those, the best save."""
    return min(
        eligible(scene.state, hits),
        key=lambda e: (
            -min(e.health.hits_left, 3),
            save_against(scene, hits, e).needs,
            -e.health.hits_left,
        ),
    )


def settle_unchosen(play: Play) -> bool:
    """Settles the next hit, unless its target's owner has a choice."""
    state = play.state
    able = eligible(state, state.hits[0])
    if not able:
        play.owe(state.hits[1:], state.melee, state.checks)
    elif len(able) == 1:
        _take_hit(play, able[0])
    return len(able) < 2


def allocate(play: Play, side: str, order: c.Allocate) -> None:
    able = {each.key: each for each in eligible(play.state, play.state.hits[0])}
    if order.element not in able:
        names = " or ".join(each.name for each in able.values())
        raise Refused("not_eligible", "B7-18", f"This hit must go on {names}.")
    _take_hit(play, able[order.element])


def spread(play: Play, side: str, order: c.Spread) -> None:
    state = play.state
    while state.hits and state.units[state.hits[0].target].side == side:
        if not settle_unchosen(play):
            _take_hit(play, best_able(play, state.hits[0]))


def _take_hit(play: Play, element: Element) -> None:
    state = play.state
    hits, *later = state.hits
    number = save_against(play, hits, element)
    roll = play.d10(element.key, "save") if number.needs <= 10 else None
    saved, melee = bool(roll and number.met_by(roll.score)), state.melee
    if melee and not saved:
        melee = replace(melee, unsaved=(*melee.unsaved, element.unit))
    rest = [replace(hits, count=hits.count - 1)] * (hits.count > 1)
    play.owe((*rest, *later), melee, state.checks)
    if saved:
        play.emit(Struck(element.side, element.key, hits.firer, element.health, True, number, roll))
    else:
        _wound(play, element, hits.firer, number, roll)


def _wound(
    play: Play, element: Element, by: str, number: Number | None = None, roll: Roll | None = None
) -> None:
    state, unit, health = play.state, element.unit, element.health.struck()
    play.emit(Struck(element.side, element.key, by, health, False, number, roll))
    a_loss = health.damaged and not element.health.damaged
    if a_loss and state.over_check_point(unit) > 0 and unit not in state.checks:
        play.owe(state.hits, state.melee, (*state.checks, unit))
    if health.lost and (riders := state.riders(element.key)):
        play.emit(Dismounted(element.side, alongside(play, riders), bails_out=True))
        for rider in riders:
            _wound(play, rider, by)


def check_next(play: Play) -> None:
    state, unit = play.state, play.state.checks[0]
    play.owe(state.hits, state.melee, state.checks[1:])
    if state.members(unit) and not state.units[unit].suppressed and not passes_morale(play, unit):
        suppress(play, unit)


def passes_morale(play: Play, key: str) -> bool:
    state, unit, members = play.state, play.state.units[key], play.state.members(key)
    covered = sum(cover_of(play, each) > 0 for each in members)
    over = state.over_check_point(key)
    number = morale_number(over, covered, len(members), unit.quality, unit.confidence)
    roll = play.d10(key, "morale")
    play.emit(MoraleChecked(unit.side, key, number, roll, number.met_by(roll.score)))
    return number.met_by(roll.score)


def suppress(play: Play, key: str, why: str = "") -> None:
    unit = play.state.units[key]
    if not unit.suppressed:
        play.emit(Suppressed(unit.side, key, why))
    if play.state.orders.get(key) in FORWARD:
        play.emit(OrderChanged(unit.side, key, Order.FALL_BACK))
