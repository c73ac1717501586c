"""Laying a fire mission's template on the map."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.aide.chances import chance, shelling_chance
from rules.dirtside.aide.draft import Draft, Instrument, listed, verdict
from rules.dirtside.equipment import Munition
from rules.dirtside.game import batteries, bombardment, hidden, turns
from rules.dirtside.game.actions import check_can_act
from rules.dirtside.game.artillery import call_chance, call_die
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element, Unit
from rules.dirtside.table.sight import spot
from rules.engine.aide import Gesture, Ink, Plan, Tool
from rules.engine.decisions import OfferKind, Option, Refusal, Refused
from rules.engine.geometry import Point
from rules.ww2.laying import chance_on_aim
from rules.ww2.shells import pieces_of, tubes_on_each

HINT = "Choose an aim point that the observer can see."


def tools(scene: Scene, acting: p.Acting) -> Iterator[Instrument]:
    state = scene.state
    observers = [each for each in state.members(acting.unit) if _can_call(scene, each)]
    observers.sort(key=lambda each: -(call_die(state, each) or 0))
    guns = [each for each in turns.unactivated(state, acting.side) if _missions(scene, each)]
    if observers and guns and acting.side not in state.missions:
        tool = Tool("call", "Call for fire", OfferKind.ARTILLERY, Gesture.POINT, HINT)
        yield Instrument(tool, partial(_call, observers=observers, guns=guns))


def _can_call(scene: Scene, element: Element) -> bool:
    try:
        check_can_act(scene, element)
    except Refused:
        return False
    return element.placed and call_die(scene.state, element) is not None


def _missions(scene: Scene, battery: Unit) -> dict[Munition | None, list[o.Sheaf]]:
    """The sheaves in which it can fire each munition."""
    found: dict[Munition | None, list[o.Sheaf]] = {}
    if not batteries.working_guns(scene.state, battery.key):
        return found
    for munition in (*Munition, None):
        for sheaf in o.Sheaf:
            try:
                batteries.check_battery(scene.state, battery, munition, sheaf)
            except Refused:
                continue
            found.setdefault(munition, []).append(sheaf)
    return found


def _call(draft: Draft, observers: Sequence[Element], guns: Sequence[Unit]) -> Plan:
    scene, state = draft.scene, draft.state
    observer = draft.pick("observer", "Observer", [(Option(e.key, e.name), e) for e in observers])
    battery = draft.pick("battery", "Battery", [(Option(u.key, u.name), u) for u in guns])
    heard = Fraction(*call_chance(scene, observer, battery))
    draft.remark(chances=(chance("Call is heard", heard),))
    missions, ready = _missions(scene, battery), state.secrets[battery.key].ready
    rounds = [
        (Option(str(m), f"{capital(m)} ({ready[m]} loaded)" if m else "Harassing fire"), m)
        for m in missions
    ]
    munition = draft.pick("munition", "Munition", rounds)
    sheaf = draft.choose("sheaf", "Sheaf", {capital(each): each for each in missions[munition]})
    eye = scene.standpoint(observer)
    draft.suggest({name: at for name, at in aims(draft).items() if scene.table.sees_aim(eye, at)})
    if draft.point is None:
        return Plan("Send the call")
    order = o.CallFire(observer.key, battery.key, draft.point, munition, sheaf)
    mission = draft.check(order)
    blind = isinstance(mission, Refusal) and mission.code == "no_sight"
    draft.draw(Ink.BLOCKED if blind else Ink.SIGHT, (spot(eye), draft.point))
    if not isinstance(mission, Refusal):
        firing = batteries.working_guns(state, battery.key)
        pieces = pieces_of(firing)
        tubes = tubes_on_each(pieces, converged=sheaf is o.Sheaf.CONVERGED) if pieces else 0
        if sheaf is not o.Sheaf.CONVERGED:
            # One gun's shells fall on each element, and in a mixed battery nobody can say whose.
            firing = firing[: len(set(map(batteries.calibre, firing))) == 1]
        show_beaten(draft, mission.zone, munition, firing, tubes)
        draft.notes.append("The shells land after the enemy's next activation.")
        if mission.laying:
            on_aim = chance("", Fraction(*chance_on_aim(battery, mission.laying))).percent
            scatter = mission.laying.scatter.name
            draft.notes.append(f'{on_aim} to land on the aim; a miss scatters {scatter}".')
        elif bombardment.drifts(state, mission):
            draft.notes.append("They may drift from the aim point.")
    return verdict("Send the call", order, mission)


def capital(words: str) -> str:
    return words[0].upper() + words[1:]


def aims(draft: Draft) -> dict[str, Point]:
    """The enemy's units and hidden markers, and the objectives."""
    scene, state, side = draft.scene, draft.state, draft.pending.side
    found = {state.units[each.unit].name: each.at for each in scene.enemies(side)}
    found |= {f"Marker {m.letter}": m.at for m in hidden.markers_of(scene, state.enemy_of(side))}
    found |= {each.name: each.at for each in state.objectives}
    return {name: at for name, at in found.items() if at}


def show_beaten(
    draft: Draft, zone: p.Zone, munition: Munition | None, guns: Sequence[Element], tubes: int = 0
) -> None:
    """`guns` are those whose bursts fall on each element in the zone."""
    draft.template(zone)
    if munition is Munition.NUKE:
        draft.warnings.append("The blast reaches far beyond the template.")
    side = draft.pending.side
    standing = (e for e in draft.state.elements.values() if e.exposed and e.at and not e.airborne)
    under = draft.scene.table.beaten(zone, list(standing))

    def at_risk(target: Element) -> str:
        if munition is None or munition not in batteries.SHELLS or not guns:
            return target.name
        kill = shelling_chance(draft.scene, guns, munition, target, tubes)
        return f"{target.name} (kill {kill.percent})"

    if enemies := [at_risk(each) for each in under if each.side != side]:
        draft.notes.append(f"Under the template: {listed(enemies)}.")
    if friends := [at_risk(each) for each in under if each.side == side]:
        draft.warnings.append(f"Your own troops are under it: {listed(friends)}.")
