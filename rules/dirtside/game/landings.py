"""Troops that come from above: interface landings, and drops."""

from collections.abc import Sequence

from msgspec import structs

from rules.dirtside.design.spec import Delivery
from rules.dirtside.equipment import Mobility, Troops
from rules.dirtside.events import air as events
from rules.dirtside.events.fire import FateRolled, Killed
from rules.dirtside.events.preparation import Deployed, Stand
from rules.dirtside.events.sequence import DescentBegan
from rules.dirtside.game import activation, deployment, hazards, hidden, morale
from rules.dirtside.game.play import Play, Scene
from rules.dirtside.mobility import WOODS
from rules.dirtside.options import Defences
from rules.dirtside.orders import Drop, KeepAloft, Land, Landing, UnloadDropship
from rules.dirtside.pieces import Element, Place, Unit
from rules.dirtside.procedures import Choosing, Deploying
from rules.dirtside.scars import Dropship
from rules.dirtside.state import State
from rules.engine.battlefield import Terrain
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, clock_bearing
from rules.engine.report import Fate
from rules.ww2 import paratroops

CLEAR_OF_ENEMY = 12
DROPSHIP_UNITS = 5
LOST_ON = {Defences.LIGHT: 6, Defences.HEAVY: 5}
DROP_LOST_ON = {
    **dict.fromkeys((*sorted(WOODS), Terrain.SWAMP, Terrain.MOUNTAIN), 5),
    Terrain.URBAN: 4,
}


def can_land(state: State, unit: str) -> bool:
    return all(element.design.delivery is Delivery.INTERFACE for element in state.members(unit))


def can_drop(state: State, unit: str) -> bool:
    def fit(element: Element) -> bool:
        if state.house_rules.drops_from_orbit:
            return _swims(element)
        return element.design.period is not None or (
            element.team.troops is not Troops.MILITIA
            if element.team
            else getattr(element.design, "size", 0) == 1
        )

    return all(each.design.delivery is Delivery.DROP and fit(each) for each in state.members(unit))


def _swims(element: Element) -> bool:
    """Powered armour of either kind, which alone survives a fall from orbit or into water."""
    powered = element.team is not None and element.team.troops is Troops.POWERED
    return powered or element.mobility is Mobility.INFANTRY_WALKER


def overhead(state: State, side: str, place: Place = Place.ALOFT) -> list[Unit]:
    units = state.units.values()
    return [
        unit
        for unit in units
        if unit.side == side and unit.place is place and state.members(unit.key)
    ]


def check_keep_aloft(scene: Scene, pending: Deploying, order: KeepAloft) -> None:
    unit = deployment.check_waiting(scene, pending, order)
    if not (can_land(scene.state, unit.key) or can_drop(scene.state, unit.key)):
        message = (
            f"Not all of {unit.name} is equipped and able to land or drop. Deploy it on the ground."
        )
        raise Refused("not_equipped", "DS-10.12", message)


def keep_aloft(play: Play, pending: Deploying, order: KeepAloft) -> None:
    check_keep_aloft(play, pending, order)
    play.emit(events.KeptAloft(order.unit))


def _stands(
    scene: Scene, units: Sequence[str], at: Point | None, taken: list[Element]
) -> dict[str, tuple[Stand, ...]]:
    stands = {}
    for unit in units:
        elements = [each for each in scene.state.members(unit) if each.carrier is None]
        spots = scene.table.disembark(elements, at, taken)
        taken += [
            structs.replace(each, at=spot) for each, spot in zip(elements, spots, strict=True)
        ]
        stands[unit] = tuple(
            Stand(each.key, spot) for each, spot in zip(elements, spots, strict=True)
        )
    return stands


def check_land(scene: Scene, pending: Choosing, order: Land) -> dict[str, tuple[Stand, ...]]:
    state = scene.state
    keys = [key for landing in order.landings for key in landing.units]
    ready = {unit.key for unit in overhead(state, pending.side) if can_land(state, unit.key)}
    sizes = all(1 <= len(landing.units) <= DROPSHIP_UNITS for landing in order.landings)
    if not (keys and sizes) or len(set(keys)) < len(keys) or set(keys) - ready:
        message = "Give each craft its waiting units: one for a lander, up to five for a dropship."
        raise Refused("bad_landing", "DS-10.11", message)
    deployment.check_can_come_down(state, keys)
    stands: dict[str, tuple[Stand, ...]] = {}
    taken: list[Element] = []
    for number, landing in enumerate(order.landings, start=1):
        at = scene.table.checked_point(landing.at, "DS-10.11")
        if scene.table.around(
            f"landing site {number}", at, scene.enemies(pending.side), CLEAR_OF_ENEMY - 0.001
        ):
            raise Refused(
                "too_close", "DS-10.11", 'Land at least 12" from any enemy that can be seen.'
            )
        stands |= _stands(scene, landing.units, at, taken)
    return stands


def land(play: Play, pending: Choosing, order: Land) -> None:
    stands = check_land(play, pending, order)
    play.emit(DescentBegan(pending.side, drop=False))
    for landing in order.landings:
        if _shot_down(play, pending.side, landing):
            continue
        if len(landing.units) == 1:
            _disembark(play, landing.units[0], stands[landing.units[0]])
            continue
        dropship = Dropship(
            play.next_name("Dropship"),
            pending.side,
            play.table.checked_point(landing.at, "DS-10.11"),
        )
        play.emit(events.DropshipLanded(dropship))
        for unit in landing.units:
            play.emit(events.CameDownAboard(unit, dropship.name))


def _shot_down(play: Play, side: str, landing: Landing) -> bool:
    lost_on = LOST_ON.get(play.state.house_rules.landing_defences)
    if lost_on is None:
        return False
    roll = play.dice.roll(Die.D6, landing.units[0], "opposed landing")
    play.emit(events.LandingRolled(side, roll, lost_on, roll.score >= lost_on))
    if roll.score >= lost_on:
        for unit in landing.units:
            hidden.reveal(play, unit)
            _lose(play, play.state.members(unit), "goes down with the landing craft", "DS-10.11")
    return roll.score >= lost_on


def _lose(
    play: Play, elements: Sequence[Element], how: str, rule: str, fate: Fate | None = None
) -> None:
    """`how` is empty where a roll has told of it."""
    for element in elements:
        if play.state.elements[element.key].present:
            end = fate or (Fate.LOST if element.team else Fate.DESTROYED)
            play.emit(Killed(element.unit, element.key, end, None, how, rule))
            aboard = play.state.passengers(element.key)
            _lose(play, aboard, how or f"is lost with {element.name}", rule, fate)
            if element.command:
                morale.lose_command(play, element.side)


def _disembark(play: Play, unit: str, stands: tuple[Stand, ...]) -> None:
    """Coming out is the unit's activation."""
    facing = play.state.sides[play.state.units[unit].side].role.baseline.inward
    hidden.reveal(play, unit)
    activation.begin(play, unit, "comes out of its landing craft")
    play.emit(Deployed(unit, stands, facing))
    _touch_ground(play, unit)


def _touch_ground(play: Play, unit: str) -> None:
    """To come down in a minefield is to enter it."""
    hazards.endanger(play, unit, play.state.exposed(unit), {})
    hidden.spot(play, play.state.exposed(unit))


def check_unload(
    scene: Scene, pending: Choosing, order: UnloadDropship
) -> dict[str, tuple[Stand, ...]]:
    aboard = [
        u.key
        for u in overhead(scene.state, pending.side, Place.ABOARD)
        if u.dropship == order.dropship
    ]
    if not aboard:
        raise Refused(
            "bad_landing", "DS-10.11", "Choose one of your dropships that has units aboard."
        )
    return _stands(scene, aboard, scene.state.dropships[order.dropship].at, [])


def unload(play: Play, pending: Choosing, order: UnloadDropship) -> None:
    for unit, stands in check_unload(play, pending, order).items():
        _disembark(play, unit, stands)


def check_drop(scene: Scene, pending: Choosing, order: Drop) -> Point | None:
    unit = scene.own_unit(pending.side, order.unit)
    if unit.place is not Place.ALOFT or not can_drop(scene.state, unit.key):
        raise Refused(
            "not_equipped",
            "DS-10.12",
            f"{unit.name} is not waiting to drop. Choose a unit that is.",
        )
    deployment.check_can_come_down(scene.state, [unit.key])
    return scene.table.checked_point(order.at, "DS-10.12")


def drop(play: Play, pending: Choosing, order: Drop) -> None:
    """The unit may still be activated this turn, to close up."""
    aim, state, unit = check_drop(play, pending, order), play.state, order.unit
    play.emit(DescentBegan(pending.side, drop=True))
    if all(each.design.period for each in state.members(unit)):
        _parachute(play, unit, aim)
        return
    bearing = play.dice.roll(Die.D12, unit, "drop bearing")
    inches = tuple(play.dice.roll(Die.D6, unit, "drop distance") for _ in range(2))
    play.emit(events.DropScattered(unit, bearing, inches))
    far = sum(roll.score for roll in inches)
    at = play.table.shifted(aim, clock_bearing(bearing.score), far)
    # Players who are asked about the marker have not yet been shown the dice.
    marker = f"the drop marker ({far}\" toward {bearing.score} o'clock from the aim)"
    if not play.table.holds(marker, at):
        _lose(play, state.members(unit), "comes down far from the battle", "DS-10.12", Fate.ASTRAY)
        return
    elements = [element for element in state.members(unit) if element.carrier is None]
    stands = tuple(map(Stand, (each.key for each in elements), play.table.scatter(elements, at)))
    play.emit(Deployed(unit, stands, state.sides[pending.side].role.baseline.inward))
    terrain = play.table.terrain_at(marker, at, sorted(DROP_LOST_ON, key=DROP_LOST_ON.__getitem__))
    leader = state.leader(unit)
    for element in state.exposed(unit):
        _come_down(play, element, terrain)
    if state.members(unit) and state.leader(unit) != leader:
        morale.replace_leader(play, unit)
    _touch_ground(play, unit)


def _parachute(play: Play, unit: str, aim: Point | None) -> None:
    """Squads that miss the table take no part in the battle."""
    state, table, leader = play.state, play.table, play.state.leader(unit)
    jumps = {squad.key: paratroops.jump(play, squad, aim) for squad in state.members(unit)}
    astray = [state.elements[key] for key, place in jumps.items() if not table.holds(*place)]
    _lose(play, astray, "comes down far from the battle", "WW-9", Fate.ASTRAY)
    landed, stands = state.members(unit), list[Stand]()
    for squad in landed:
        spots = table.scatter(landed, jumps[squad.key][1])
        free = (at for at in spots if at is None or all(at != each.at for each in stands))
        stands.append(Stand(squad.key, next(free, spots[0])))
    if not landed:
        return
    play.emit(Deployed(unit, tuple(stands), state.sides[landed[0].side].role.baseline.inward))
    worst_first = sorted(DROP_LOST_ON, key=DROP_LOST_ON.__getitem__)
    for squad in state.exposed(unit):
        _come_down(play, squad, table.terrain_at(jumps[squad.key][0], squad.at, worst_first))
    if state.members(unit) and state.leader(unit) != leader:
        morale.replace_leader(play, unit)
    _touch_ground(play, unit)


def _come_down(play: Play, element: Element, terrain: Terrain | None) -> None:
    if not _swims(element) and play.table.terrain_at(
        element.name, element.at, [Terrain.OPEN_WATER]
    ):
        _lose(play, [element], "comes down in open water, and is lost", "DS-10.13")
    elif terrain is Terrain.URBAN and element.vehicle:
        _lose(play, [element], "comes down among the buildings, and is lost", "DS-10.13")
    elif terrain:
        roll, lost_on = play.dice.roll(Die.D6, element.key, "drop losses"), DROP_LOST_ON[terrain]
        lost = roll.score >= lost_on
        outcome, reason = (
            "is lost on landing" if lost else "lands safely",
            f"{terrain.capitalize()}: lost on {lost_on} or more",
        )
        play.emit(FateRolled(element.unit, element.key, roll, lost, outcome, reason, "DS-10.13"))
        _lose(play, [element] * lost, "", "DS-10.13")
