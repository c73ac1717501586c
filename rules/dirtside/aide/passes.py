"""Laying out an aerospace flight's pass: its line, its attacks, and the defences under it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.aide.draft import Draft, Instrument, inches, listed, verdict
from rules.dirtside.aide.firing import HOLD, Prospect, prospects
from rules.dirtside.aide.shelling import aims, capital, show_beaten
from rules.dirtside.equipment import Munition
from rules.dirtside.game import sorties
from rules.dirtside.game.play import Scene
from rules.dirtside.pieces import Element
from rules.dirtside.table.sight import spot
from rules.engine.aide import Gesture, Ghost, Ink, Plan, Tool
from rules.engine.decisions import OfferKind, Option, Refusal
from rules.engine.geometry import Point, offset, rounded

HINT = "Choose the point to attack. Drag the arrow to change the line of flight."
STAND_OFFS = (6, 4, 5, 7, 8, 12, 18, 24, 36)
NEAR_THE_AIM = 3

Strike = Prospect | o.Bombs | None


def tools(scene: Scene, acting: p.Acting) -> Iterator[Instrument]:
    flight = sorties.airworthy(scene.state, acting.unit)
    if flight and not any(scene.effort(each).acted for each in flight):
        tool = Tool("pass", "Fly a pass", OfferKind.AIR, Gesture.POINT, HINT, facing="Heading")
        yield Instrument(tool, partial(_pass, flight=flight), 5)


def _pass(draft: Draft, flight: Sequence[Element]) -> Plan:
    draft.suggest(aims(draft))
    land = draft.switch("land", "Land there")
    label, aim, heading = "Land" if land else "Fly the pass", draft.point, draft.sketch.facing
    if aim is None:
        return Plan(label)
    ahead = 0 if land else draft.choose("ahead", "Attack from", {inches(n): n for n in STAND_OFFS})
    if heading is None:
        heading = draft.state.sides[draft.pending.side].role.baseline.inward
        heading += 180 * (not draft.field.holds(offset(aim, heading, -ahead)))
    at, far = rounded(offset(aim, heading, -ahead)), draft.field.width + draft.field.depth
    draft.draw(Ink.FLIGHT, (offset(at, heading, -far), offset(at, heading, far)))
    draft.ghosts.append(Ghost(flight[0].key, at, heading % 360))
    overhead = [sorties.in_flight(each, at, heading % 360) for each in flight]
    attacking = not land and draft.field.holds(at)
    strikes = list(_strikes(draft, overhead, aim, ahead)) if attacking else []
    shots = tuple(each.shot for each in strikes if isinstance(each, Prospect))
    bombs = tuple(each for each in strikes if isinstance(each, o.Bombs))
    for munition, load in {each.munition: each for each in bombs}.items():
        loads = [overhead[0]] * sum(each.loads for each in bombs if each.munition is munition)
        show_beaten(draft, sorties.bomb_zone(draft.scene, overhead[0], load), munition, loads)
    order = o.FlyPass(at, heading % 360, shots, bombs, land)
    sortie = draft.check(order)
    if not isinstance(sortie, Refusal) and (guns := [*sortie.zone_guns, *sortie.local_guns]):
        names = listed(draft.state.elements[key].name for key in guns)
        draft.warnings.append(f"Air defence can engage it first: {names}.")
    return verdict(label, order, sortie)


def _strikes(draft: Draft, flight: Sequence[Element], aim: Point, ahead: int) -> Iterator[Strike]:
    """Each craft takes its best shot at what is near the aim, or else bombs it."""
    scene = draft.scene
    ready = Counter(draft.state.secrets[flight[0].unit].ready)
    for craft in flight:
        found = list(prospects(scene, [craft], scene.enemies(craft.side)))
        aboard = (craft.vehicle.dfo_loads if craft.vehicle else 0) - craft.loads_used
        loads = [
            o.Bombs(craft.key, munition, count, ahead)
            for munition in Munition
            for count in range(1, min(ready[munition], aboard) + 1)
        ]
        choices: list[tuple[Option, Strike]] = [(Option(HOLD, "No attack"), None)]
        choices += [(_bombing(each), each) for each in loads]
        choices += [(each.option(draft.state.units[each.target.unit].name), each) for each in found]
        near = (each for each in found if math.dist(spot(each.target), aim) <= NEAR_THE_AIM)
        best = max(near, key=lambda each: each.kill, default=None)
        usual = (_bombing(e).value for e in loads if e.munition in (Munition.HEF, Munition.MAK))
        default = best.key if best else next(usual, HOLD)
        # The name holds the aim, so that choosing another starts the attack afresh.
        strike = draft.pick(f"{craft.key}|{aim[0]:.0f},{aim[1]:.0f}", craft.name, choices, default)
        if isinstance(strike, Prospect):
            draft.remark(chances=strike.chances, note=" · ".join((strike.range, *strike.reasons)))
            draft.draw(Ink.SHOT, (spot(craft), spot(strike.target)))
        elif strike:
            ready[strike.munition] -= strike.loads
        yield strike


def _bombing(bombs: o.Bombs) -> Option:
    label = f"{capital(bombs.munition)} bombs, {bombs.loads} load{'s' * (bombs.loads > 1)}"
    return Option(f"{bombs.munition}|{bombs.loads}", label, "Ordnance")
