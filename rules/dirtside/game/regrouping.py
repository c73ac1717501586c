"""Splitting infantry from their vehicles, rejoining, and regrouping two worn units as one."""

from itertools import count

from rules.dirtside.events.base import DETACHMENT
from rules.dirtside.events.morale import Detached, Regrouped
from rules.dirtside.game import activation
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.orders import Regroup, Split
from rules.dirtside.pieces import Place, Unit
from rules.dirtside.procedures import Acting, Nerve
from rules.dirtside.table.formation import integrity_gap
from rules.engine.decisions import Refused
from rules.engine.troops import Confidence


def check_split(scene: Scene, acting: Acting, _order: Split) -> tuple[str, ...]:
    state = scene.state
    on_foot = tuple(element.key for element in state.exposed(acting.unit) if element.team)
    vehicles = any(element.vehicle for element in state.exposed(acting.unit))
    if not (on_foot and vehicles) or state.units[acting.unit].detached_from:
        message = "Only dismounted teams can split from their vehicles. Unload them first."
        raise Refused("cannot_split", "DS-5.8", message)
    # After a test, a split would give the infantry a second try at it.
    current = state.activations[acting.unit]
    tested = current.no_actions or current.nerve is not Nerve.UNTESTED
    if current.efforts or tested or state.units[acting.unit].followed_through:
        raise Refused(
            "cannot_split", "DS-5.8", "A unit splits as its activation starts. Do so next turn."
        )
    return on_foot


def split(play: Play, acting: Acting, order: Split) -> None:
    """The vehicles go on with this activation. The infantry have theirs still to come."""
    on_foot = check_split(play, acting, order)
    keys = (f"{acting.unit}{DETACHMENT}{number}" for number in count(1))
    key = next(key for key in keys if key not in play.state.units)
    play.emit(Detached(acting.unit, key, on_foot))


def check_regroup(scene: Scene, acting: Acting, order: Regroup) -> Unit:
    state, unit = scene.state, scene.state.units[acting.unit]
    joined = scene.own_unit(acting.side, order.join)
    if joined.activated or {joined.place, unit.place} != {Place.TABLE}:
        message = f"{joined.name} must be on the table and not yet activated. Regroup next turn."
        raise Refused("activated", "DS-5.9", message)
    if any(effort.acted for effort in state.activations[unit.key].efforts.values()):
        message = f"{unit.name} has fought in this activation, so cannot regroup until the next."
        raise Refused("has_acted", "DS-5.9", message)
    kin = _kin(unit, joined)
    for each in (unit, joined):
        stocked = any(state.secrets[each.key].munitions.values())
        if each.fearless or each.panicked or (stocked and not kin):
            message = f"{each.name} cannot regroup: it needs confidence, no panic and no shells."
            raise Refused("cannot_regroup", "DS-5.9", message)
    mine, theirs = state.exposed(unit.key), state.exposed(joined.key)
    if not any(scene.table.within(a, b, integrity_gap(a, b)) for a in mine for b in theirs):
        message = f'Move to within 3" of {joined.name} first, or 2" on foot.'
        raise Refused("too_far", "DS-5.9", message)
    return joined


def _kin(first: Unit, second: Unit) -> bool:
    return first.key == second.detached_from or second.key == first.detached_from


def regroup(play: Play, acting: Acting, order: Regroup) -> None:
    joined, unit = check_regroup(play, acting, order), play.state.units[acting.unit]
    play.pop()
    activation.begin(play, joined.key, "regroups")
    if _kin(unit, joined):
        parent, part = (joined, unit) if unit.detached_from == joined.key else (unit, joined)
        lower = min(unit.confidence, joined.confidence, key=lambda level: level.rank)
        play.emit(
            Regrouped(
                parent.key,
                part.key,
                parent.quality,
                parent.leadership,
                lower,
                led_by_absorbed=False,
                rule="DS-5.8",
            )
        )
        return
    larger = max(joined, unit, key=lambda each: len(play.state.members(each.key)))
    mean = Confidence.ROUTED.shifted((unit.confidence.rank + joined.confidence.rank + 1) // 2)
    leadership = min(unit.leadership, joined.leadership)
    better_led = unit.leadership < joined.leadership
    play.emit(
        Regrouped(joined.key, unit.key, larger.quality, leadership, mean, better_led, "DS-5.9")
    )
