"""What a player is shown before giving an order on a mapped table."""

from collections.abc import Callable, Iterator
from functools import partial

from rules.base_seven import offers
from rules.base_seven.aide import firing, moving, ordering
from rules.base_seven.aide.draft import Draft
from rules.base_seven.game import dispatch, fire, movement, orders
from rules.base_seven.game.play import Scene
from rules.base_seven.state import Phase, Place, State
from rules.engine.aide import Gesture, Kit, Plan, Sketch, Tool
from rules.engine.decisions import Decision, OfferKind, Refusal

Instrument = tuple[Tool, Callable[[Draft], Plan]]

_REPLACED = (
    offers.deploying,
    offers.placing_orders,
    offers.revealing,
    offers.moving,
    offers.firing,
)


class BaseSevenAide:
    def kit(self, view: State, decision: Decision) -> Kit:
        scene = Scene(view)
        acting = view.activation.unit if view.activation else ""
        unit = view.hits[0].target if view.hits else acting
        tools = tuple(tool for tool, _ in _instruments(scene, decision))
        replaced = (*_REPLACED, offers.splitting) if scene.map else ()
        listed = tuple(offers.offers_in(view, decision, without=replaced))
        first = tools[0].key if tools else ""
        if len(tools) > 1 and view.activation and view.activation.moved:
            first = tools[1].key
        return Kit(tools, listed, first, unit)

    def plan(self, view: State, decision: Decision, sketch: Sketch) -> Plan:
        scene = Scene(view)
        for tool, draw in _instruments(scene, decision):
            if tool.key == sketch.tool:
                return draw(Draft(scene, decision.side, sketch))
        message = "That cannot be done now. Choose from what is offered."
        return Plan(refusal=Refusal("no_such_tool", "", message))


def _instruments(scene: Scene, due: Decision) -> Iterator[Instrument]:
    state, side = scene.state, due.side
    match due.kind if scene.map else "":
        case Phase.DEPLOYMENT:
            hint = "Choose a spot in the shaded zone, and then drag the formation."
            for unit in state.posted(side, Place.WAITING):
                tool = Tool(
                    f"deploy:{unit.key}", unit.name, OfferKind.PLACE, Gesture.POINT, hint, unit.key
                )
                yield tool, partial(moving.deploy, unit=unit)
        case Phase.ORDERS:
            hint = "The enemy does not see them until you reveal them."
            yield Tool("orders", "Orders", OfferKind.ACTIVATE, Gesture.NONE, hint), ordering.place
        case Phase.REVEALING:
            for unit in (*orders.unrevealed(state, side), *orders.spares(state, side)):
                tool = Tool(
                    f"reveal:{unit.key}", unit.name, OfferKind.ACTIVATE, Gesture.NONE, unit=unit.key
                )
                yield tool, partial(ordering.reveal, unit=unit)
        case dispatch.ACTING:
            if movement.movers(scene):
                hint = "Drag the formation, or tap where it is to go."
                yield Tool("move", "Move", OfferKind.MOVE, Gesture.PATH, hint), moving.move
            if offers.legal(fire.check_may_fire, scene) and state.standing(state.acting.key):
                hint = "Choose a formation. Its owner decides which elements take the hits."
                yield Tool("fire", "Fire", OfferKind.FIRE, Gesture.TARGET, hint), firing.plan_fire
