"""Looking a unit over before activating it, and bringing units down from above."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import structs

from rules.dirtside import orders as o
from rules.dirtside import procedures as p
from rules.dirtside.aide import firing, moving
from rules.dirtside.aide.draft import Draft, Instrument, verdict
from rules.dirtside.game import landings, turns, willingness
from rules.dirtside.game.play import Scene
from rules.dirtside.offers.menu import Menu
from rules.dirtside.offers.sequence import place_name
from rules.dirtside.offers.support import landing_sites
from rules.dirtside.pieces import Unit
from rules.dirtside.table.ground import CONTACT
from rules.dirtside.table.sight import spot
from rules.engine.aide import Gesture, Ink, Plan, Target, Tool
from rules.engine.decisions import OfferKind

DESCENT = (OfferKind.AIR, Gesture.POINT)


def unit_tools(scene: Scene, pending: p.Choosing) -> Iterator[Instrument]:
    """A battery that has been called is the only one that can go."""
    mission = scene.state.missions.get(pending.side)
    for unit in turns.unactivated(scene.state, pending.side):
        if mission is None or mission.battery == unit.key:
            key = f"activate:{unit.key}"
            tool = Tool(key, unit.name, OfferKind.ACTIVATE, Gesture.NONE, unit=unit.key)
            yield Instrument(tool, partial(_look_over, unit=unit), int(mission is not None))


def _look_over(draft: Draft, unit: Unit) -> Plan:
    scene, targets = draft.scene, draft.scene.enemies(unit.side)
    if movers := moving.movers_of(scene, unit.key):
        moving.show_reach(draft, moving.guide_of(scene, movers))
    seen: tuple[Target, ...] = ()
    if firers := firing.firers_of(scene, unit.key):
        firing.show_ranges(draft, firers, targets)
        seen = firing.survey(scene, firers, targets, firing.prospects(scene, firers, targets))
    if unit.panicked:
        draft.warnings.append("It is panicking, and will spend its activation recovering.")
    elif willingness.must_move(scene, unit.key):
        draft.warnings.append("It will not move as ordered: its nerve decides where it goes.")
    if unit.side in draft.state.missions:
        draft.notes.append("Activating it fires the mission that was called.")
    order = o.Activate(unit.key)
    rally = Menu(scene, draft.pending).plain("Rally it instead", o.Rally(unit.key))
    plan = verdict(f"Activate {unit.name}", order, draft.check(order))
    return structs.replace(plan, targets=seen, alternatives=tuple(rally))


def arrival_tools(scene: Scene, pending: p.Choosing) -> Iterator[Instrument]:
    aloft = landings.overhead(scene.state, pending.side)
    for unit in (each for each in aloft if landings.can_drop(scene.state, each.key)):
        tool = Tool(f"drop:{unit.key}", f"Drop {unit.name}", *DESCENT, "Choose the aim point.")
        yield Instrument(tool, partial(_drop, unit=unit))
    if landers := [each for each in aloft if landings.can_land(scene.state, each.key)]:
        hint = "Choose a landing site, clear of the enemy."
        yield Instrument(Tool("land", "Land troops", *DESCENT, hint), partial(_land, units=landers))


def _drop(draft: Draft, unit: Unit) -> Plan:
    draft.suggest({place_name(at): at for at in landing_sites(draft.state)})
    if draft.point is None:
        return Plan("Drop")
    draft.ring(Ink.TEMPLATE, draft.point, CONTACT, unit.name)
    draft.notes.append("Its elements scatter as they fall.")
    order = o.Drop(unit.key, draft.point)
    return verdict("Drop", order, draft.check(order))


def _land(draft: Draft, units: Sequence[Unit]) -> Plan:
    """A lander's own site is sketched as that of its unit's first element."""
    draft.suggest({place_name(at): at for at in landing_sites(draft.state)})
    for enemy in draft.scene.enemies(draft.pending.side):
        draft.ring(Ink.BARRED, spot(enemy), landings.CLEAR_OF_ENEMY)
    going = [u for u in units if len(units) == 1 or not draft.switch(u.key, f"{u.name} waits")]
    together = len(going) > 1 and draft.switch("dropship", "In one dropship", "Or a lander each")
    if draft.point is None or not going:
        return Plan("Land")
    craft = []
    for load in [going] if together else [[unit] for unit in going]:
        lead = draft.state.members(load[0].key)[0].key
        at = (draft.sketch.paths.get(lead) or (draft.point,))[-1]
        draft.ring(Ink.TEMPLATE, at, 2 * CONTACT, "Dropship" if together else load[0].name)
        craft.append((lead, o.Landing(tuple(unit.key for unit in load), at)))
    order = o.Land(tuple(landing for _, landing in craft))
    plan = verdict("Land", order, draft.check(order))
    return structs.replace(plan, handles=tuple(lead for lead, _ in craft))
