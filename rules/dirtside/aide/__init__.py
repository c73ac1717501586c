"""What a player is shown before giving an order on a mapped table."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from msgspec import structs

from rules.dirtside import procedures as p
from rules.dirtside.aide import choosing, firing, moving, passes, placing, shelling
from rules.dirtside.aide.draft import Draft, Instrument
from rules.dirtside.game.play import Scene
from rules.dirtside.offers import combat, manoeuvre, offers_in, sequence, support
from rules.dirtside.state import State
from rules.engine.aide import Kit, Plan, Sketch
from rules.engine.decisions import Decision, Offer, Refusal
from rules.engine.setup import TableKind
from rules.ww2 import air_aide, air_offers

Maker = Callable[[Scene, Any], Iterable[Instrument]]

_TOOLS: dict[type[p.Procedure], tuple[Maker, ...]] = {
    p.Placing: (placing.objective_tools,),
    p.Deploying: (placing.deployment_tools,),
    p.Choosing: (choosing.unit_tools, choosing.arrival_tools),
    p.Acting: (passes.tools, air_aide.tools, moving.tools, firing.tools, shelling.tools),
    p.Opportunity: (firing.opportunity_tools,),
    p.Charging: (moving.charge_tools,),
}
# The tools do all that these offer, and listing every shot and route is slow.
_REPLACED = (
    *(sequence.placing, sequence.deploying, sequence.activating, support.descents),
    *(combat.firing, combat.opportunity, manoeuvre.moving, support.calls, support.sorties),
    air_offers.flying,
)


class DirtsideAide:
    def kit(self, view: State, decision: Decision) -> Kit:
        unit = getattr(view.stack[-1], "unit", "") if view.stack else ""
        unit = unit if unit in view.units else ""
        if view.table is TableKind.DECLARED:
            return Kit(offers=tuple(offers_in(view)), unit=unit)
        found = _instruments(Scene(view))
        first = max(found, key=lambda each: each.urgency, default=None)
        offers: list[Offer] = offers_in(view, without=_REPLACED)
        tools = tuple(each.tool for each in found)
        return Kit(tools, tuple(offers), first.tool.key if first and first.urgency else "", unit)

    def plan(self, view: State, decision: Decision, sketch: Sketch) -> Plan:
        scene = Scene(view)
        found = _instruments(scene) if view.table is TableKind.MAPPED else []
        instrument = next((each for each in found if each.tool.key == sketch.tool), None)
        if instrument is None:
            message = "That cannot be done now. Choose from what is offered."
            return Plan(refusal=Refusal("no_such_tool", "", message))
        draft = Draft(scene, cast("p.Waiting", view.stack[-1]), sketch)
        return structs.replace(instrument.draw(draft), **draft.workings())


def _instruments(scene: Scene) -> list[Instrument]:
    return [
        instrument
        for pending in scene.state.stack[-1:]
        for make in _TOOLS.get(type(pending), ())
        for instrument in make(scene, pending)
    ]
