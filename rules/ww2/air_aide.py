"""Laying out a flight's course on the map: its turn, its attack, and the guns under it."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.aide.chances import chance
from rules.dirtside.aide.draft import Draft, Instrument, inches, listed, verdict
from rules.dirtside.aide.firing import HOLD, Prospect, prospects
from rules.dirtside.aide.shelling import aims
from rules.dirtside.arms import fire_together
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element
from rules.dirtside.table.sight import spot
from rules.engine.aide import Gesture, Ghost, Ink, Plan, Tool
from rules.engine.decisions import OfferKind, Option, Refusal, Refused
from rules.engine.geometry import offset
from rules.ww2 import bombing, flight, tables
from rules.ww2.airmanship import aircraft_of, role_of, turns_to_come_about
from rules.ww2.laying import ACCURACY_DIE
from rules.ww2.spec import Role

ENTERING = "Choose the point to attack or fly over. Drag the arrow to change the line of flight."
ALOFT = "Choose the point to attack or fly over, outside the turning circles."
LABEL = "Make the flight"
NEAR_THE_AIM = 3
SECOND_AIMS = (2, 4, 6, 8, 12, 16, 24)

Strike = Prospect | int | None  # a shot, or so many bombs


def tools(scene: Scene, acting: p.Acting) -> Iterator[Instrument]:
    try:
        craft = flight.check_ready(scene.state, acting.unit)
    except Refused:
        return
    hint, facing = (ALOFT, "") if craft[0].airborne else (ENTERING, "Heading")
    tool = Tool("fly", "Fly", OfferKind.AIR, Gesture.POINT, hint, facing=facing)
    yield Instrument(tool, partial(_fly, craft=craft), 5)


def _fly(draft: Draft, craft: Sequence[Element]) -> Plan:
    lead, (speed, radius, _) = craft[0], flight.limits(craft)
    draft.suggest(aims(draft))
    heights = list(tables.FLYING_HEIGHTS)[:: -1 if role_of(lead) is Role.SPOTTER else 1]
    height = draft.choose("height", "Height", {name.capitalize(): name for name in heights})
    draft.remark(note="Guns, rockets and dives need low height, where most flak can reach.")
    paces = {"No further than it must": None, f'Its whole {speed}"': speed}
    order = o.Fly(draft.point, draft.sketch.facing, draft.choose("pace", "Distance", paces), height)
    if lead.at:
        for turn in (-90, 90):
            draft.ring(Ink.BARRED, offset(lead.at, lead.facing + turn, radius), radius)
    elif draft.point is None:
        return Plan(LABEL)
    try:
        course = flight.plot(draft.scene, craft, order)
    except Refused as stop:
        return Plan(LABEL, refusal=stop.refusal)
    _show_course(draft, craft, course)
    if draft.point and (strikes := _strikes(draft, flight.overhead(craft, course, height))):
        order = replace(order, shots=strikes[0], bombs=strikes[1])
    run = draft.check(order)
    if not isinstance(run, Refusal):
        _show_run(draft, run)
    return verdict(LABEL if draft.point else "Fly straight on", order, run)


def _show_course(draft: Draft, craft: Sequence[Element], course: flight.Course) -> None:
    draft.draw(Ink.FLIGHT, course.track)
    if course.end and draft.field.holds(course.end):
        draft.ghosts.append(Ghost(craft[0].key, course.end, course.heading))
        draft.notes.append(f"It flies {inches(course.inches)}, and stays over the table.")
        return
    away = max(turns_to_come_about(each) for each in map(aircraft_of, craft) if each)
    draft.notes.append(
        f"It flies off the table, and is back in turn {draft.state.turn + away + 1}."
    )


def _strikes(
    draft: Draft, craft: Sequence[Element]
) -> tuple[tuple[o.Shot, ...], tuple[o.Stick, ...]]:
    """Each craft bombs the aim if it can, or else takes its best shot at what is near it."""
    scene, aim = draft.scene, draft.point or (0, 0)
    bombers = bombing.armed(draft.state, craft)
    shots: list[o.Shot] = []
    sticks: list[o.Stick] = []
    for each in (each for each in craft if not scene.effort(each).acted):
        found = list(prospects(scene, [each], scene.enemies(each.side)))
        load = len(bombing.aboard(draft.state, each)) if each in bombers else 0
        choices: list[tuple[Option, Strike]] = [(Option(HOLD, "No attack"), None)]
        choices += [(_bombs(count), count) for count in range(load, 0, -1)]
        choices += [(e.option(draft.state.units[e.target.unit].name), e) for e in found]
        near = (e for e in found if math.dist(spot(e.target), aim) <= NEAR_THE_AIM)
        best = max(near, key=lambda e: e.kill, default=None)
        on_target = any(math.dist(spot(e), aim) <= NEAR_THE_AIM for e in scene.enemies(each.side))
        bombs = load and on_target and not (best and best.target.airborne)
        default = _bombs(load).value if bombs else best.key if best else HOLD
        if len(choices) == 1:
            continue
        # The name holds the aim, so that choosing another starts the attack afresh.
        strike = draft.pick(f"{each.key}|{aim[0]:.0f},{aim[1]:.0f}", each.name, choices, default)
        if isinstance(strike, Prospect):
            shots += _with_its_other_guns(draft, strike, found)
        elif strike:
            sticks += [o.Stick(each.key, strike), *_second_aim(draft, each, load - strike)]
    return tuple(shots), tuple(sticks)


def _bombs(count: int) -> Option:
    return Option(f"bombs|{count}", f"Drop {count} bomb{'s' * (count > 1)}", "Bombs")


def _with_its_other_guns(draft: Draft, chosen: Prospect, found: Sequence[Prospect]) -> list[o.Shot]:
    others = [
        each.shot
        for each in found
        if each.target is chosen.target
        and fire_together(chosen.firer.design, each.shot.aim, chosen.shot.aim)
    ]
    also = [f"With its {listed(shot.weapon for shot in others)} too"] if others else []
    draft.remark(chances=chosen.chances, note=" · ".join((chosen.range, *chosen.reasons, *also)))
    draft.draw(Ink.SHOT, (spot(chosen.firer), spot(chosen.target)))
    return [chosen.shot, *others]


def _second_aim(draft: Draft, craft: Element, left: int) -> list[o.Stick]:
    if not left or role_of(craft) is not Role.BOMBER:
        return []
    choices = {"Keep them": 0} | {f'Drop them {far}" further on': far for far in SECOND_AIMS}
    beyond = draft.choose(f"{craft.key}|rest", f"{craft.name}, the rest", choices)
    return [o.Stick(craft.key, left, beyond)] if beyond else []


def _show_run(draft: Draft, run: p.Run) -> None:
    state = draft.state
    for aim in run.aims:
        first = next(stick for stick in run.sticks if stick.beyond == aim.beyond)
        craft = replace(state.elements[first.element], height=run.height)
        zone = p.Zone(aim.at, radius=tables.BOMB_BLAST[bombing.aboard(state, craft)[0]] / 2)
        draft.template(zone)
        laid, die = (
            bombing.laying(craft, aim, heard=not aim.seen),
            ACCURACY_DIE[state.units[run.unit].quality],
        )
        odds = chance("", Fraction(min(laid.needs, die), die)).percent
        draft.notes.append(
            f'Each bomb has {odds} to land on {aim.name}; a miss scatters {laid.scatter.name}".'
        )
        if aim.contact:
            why = f"adds {aim.bonus} to its aim" if aim.seen else "is needed, since it cannot see"
            draft.notes.append(f"A call from the ground, on {aim.contact} or less of a D6, {why}.")
        friends = [each for each in state.in_view(craft.side) if not each.airborne]
        if near := draft.scene.table.around("", aim.at, friends, laid.scatter + zone.radius):
            names = listed(state.units[each.unit].name for each in near)
            draft.warnings.append(f"A miss could fall on your own troops: {names}.")
    if guns := [*run.zone_guns, *run.local_guns]:
        names = listed(state.elements[key].name for key in guns)
        draft.warnings.append(f"These can fire on it first: {names}.")
