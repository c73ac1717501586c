"""Orders given on the spot: sensors, hull down and turret down, a VTOL's height, and pop-ups."""

from collections.abc import Iterator

from msgspec import structs

from rules.commander.dirtside.body import Body
from rules.commander.dirtside.duties import Duty, Task
from rules.commander.dirtside.gunnery import best_salvo, salvo_of
from rules.commander.dirtside.situation import Situation
from rules.commander.dirtside.transport import wants_in, wants_out
from rules.dirtside.equipment import Grade, Mobility
from rules.dirtside.game import shots
from rules.dirtside.orders import ChangeMode, Order, PopUp, SwitchSensors, TakePosture
from rules.dirtside.pieces import Element, Mode, Posture

# Further than this, a VTOL makes its journey above the reach of direct fire.
FERRY_RANGE = 40


def sensors(sit: Situation, body: Body) -> Iterator[Order]:
    """Active sensors draw fire, so they are on only while there may be missiles about."""
    for element in body.standing:
        if element.vehicle and element.vehicle.ads is not Grade.NONE:
            wanted = bool(sit.hidden_foes) or any(foe.has_missiles for foe in sit.foes)
            if element.sensors != wanted:
                yield SwitchSensors(element.key)


def _has_a_shot(sit: Situation, element: Element) -> bool:
    raised = structs.replace(element, posture=Posture.HULL_DOWN)
    return any(shots.possible_shots(sit, [raised], sit.targets))


def rising(sit: Situation, body: Body) -> Iterator[Order]:
    lying_low = (each for each in body.mobile if each.posture is Posture.TURRET_DOWN)
    if keys := tuple(each.key for each in lying_low if _has_a_shot(sit, each)):
        yield TakePosture(keys, Posture.HULL_DOWN)


def settling(sit: Situation, body: Body) -> Iterator[Order]:
    """At a crest, turret down with nothing to shoot at, and otherwise hull down."""
    at_crest = [
        each
        for each in body.mobile
        if each.vehicle and each.posture is Posture.NONE and sit.table.at_crest(each)
    ]
    if not at_crest:
        return
    idle = [each for each in at_crest if not sit.effort(each).acted and not _has_a_shot(sit, each)]
    watched = [each for each in idle if any(sit.sees(foe.lead, each) for foe in sit.foes)]
    yield TakePosture(tuple(each.key for each in watched), Posture.TURRET_DOWN)
    yield TakePosture(tuple(each.key for each in at_crest), Posture.HULL_DOWN)


def flying(sit: Situation, body: Body, task: Task) -> Iterator[Order]:
    """A step at a time toward the height that suits the task, since each takes half a move."""
    for craft in body.mobile:
        if craft.mobility is Mobility.VTOL:
            wanted = _height(sit, body, task, craft)
            if wanted is not craft.mode:
                step = wanted if craft.mode is Mode.LOW else Mode.LOW
                alike = (
                    e for e in body.mobile if e.mode is craft.mode and e.design == craft.design
                )
                yield ChangeMode(tuple(each.key for each in alike), step)


def _height(sit: Situation, body: Body, task: Task, craft: Element) -> Mode:
    landing = wants_out(sit, body, task) or (body.teams and wants_in(sit, body, task))
    if landing and sit.table.can_land(craft):
        return Mode.GROUNDED
    if body.teams:
        return craft.mode
    air_defended = any(each.sensors for each in sit.targets)
    far = task.inches_from(body) > (FERRY_RANGE / 2 if craft.mode is Mode.HIGH else FERRY_RANGE)
    leaving = task.duty is Duty.GO_HOME and craft.damaged
    return Mode.HIGH if (far or leaving) and not air_defended and not landing else Mode.LOW


def popping_up(sit: Situation, body: Body, task: Task) -> Iterator[Order]:
    if body.flies and task.duty is Duty.HUNT and not salvo_of(sit, body).shots:
        risen = [structs.replace(each, popped_up=True) for each in body.standing if each.airborne]
        if best_salvo(sit, risen, sit.targets).worth > 0.05 * body.worth:
            yield PopUp()
