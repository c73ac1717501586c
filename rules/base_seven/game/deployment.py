"""Setting out, and the arrival of reserves. Sides deploy unseen, but a defender goes first."""

from collections.abc import Iterator, Sequence

from rules.base_seven import commands as c
from rules.base_seven.events import sequence as e
from rules.base_seven.game.play import Play, Scene
from rules.base_seven.numbers import SANDBAGS
from rules.base_seven.state import Element, Formation, Phase, Place, State
from rules.base_seven.table.ground import CM
from rules.base_seven.table.mapped import strays_among
from rules.engine.battlefield import Battlefield, Edge
from rules.engine.decisions import Refused
from rules.engine.dice import Die
from rules.engine.geometry import Point, offset, rounded

DEPTH, ENTRY_DEPTH = 20 / CM, 10 / CM
ABREAST = 6
DELAY = 2


def deployers(state: State) -> list[str]:
    first = [side for side in state.waiting if state.sides[side].role.defends and not state.turn]
    return first or list(state.waiting)


def zone(state: State, side: str) -> tuple[Edge, float]:
    """An edge, and how many inches in from it."""
    role = state.sides[side].role
    if state.turn:
        return role.reinforcements.edge or role.baseline, ENTRY_DEPTH
    half = state.scenario.battlefield.length_from(role.baseline) / 2
    return role.baseline, role.depth or (half if role.defends else DEPTH)


def on_table(field: Battlefield, at: Point) -> Point:
    return rounded((min(max(at[0], 0), field.width), min(max(at[1], 0), field.depth)))


def ranks(field: Battlefield, elements: Sequence[Element], at: Point, way: float) -> list[Point]:
    """Places in line abreast, from left to right, with any more in ranks behind."""
    spacing = (2.7 if any(each.design.infantry for each in elements) else 4.2) / CM
    width = min(len(elements), ABREAST)
    places = []
    for number in range(len(elements)):
        rank, file = divmod(number, width)
        across = offset(at, way + 90, (file - (width - 1) / 2 + rank % 2 / 3) * spacing)
        places.append(on_table(field, offset(across, way + 180, rank * spacing * 0.9)))
    return places


def waiting_unit(state: State, side: str, key: str) -> Formation:
    unit = state.units.get(key)
    if unit is None or unit not in state.posted(side, Place.WAITING):
        raise Refused("not_waiting", "", "Choose one of your formations that has yet to deploy.")
    return unit


def dispositions(scene: Scene, side: str, order: c.Deploy) -> dict[str, Point | None]:
    state, unit = scene.state, waiting_unit(scene.state, side, order.unit)
    placed = state.members(unit.key) if order.dismounted else state.standing(unit.key)
    if scene.map is None:
        return dict.fromkeys(each.key for each in placed)
    edge, depth = zone(state, side)
    line = ranks(scene.field, placed, order.at, edge.inward) if order.at else []
    spots = dict(zip((each.key for each in placed), line, strict=False))
    spots |= {key: rounded(at) for key, at in order.positions.items()}
    if spots.keys() != {each.key for each in placed}:
        raise Refused("no_place", "", f"Say where each element of {unit.name} stands.")
    for at in (*spots.values(), *filter(None, [order.at])):
        if not scene.field.holds(at) or scene.field.from_edge(at, edge) > depth + 0.001:
            message = f"{unit.name} must deploy within {depth * CM:.0f} cm of the {edge} edge."
            raise Refused("outside_zone", "", message)
    if not all(scene.map.ground.spot(at).passable for at in spots.values()):
        raise Refused("impassable", "B7-10", f"{unit.name} cannot stand on impassable ground.")
    if strays_among(placed, spots):
        raise Refused("incoherent", "B7-2", f"{unit.name} must deploy in coherency.")
    return dict(spots)


def places_for(scene: Scene, unit: Formation) -> Iterator[c.Deploy]:
    """Legal places, starting with its own share of the line."""
    state = scene.state
    edge, depth = zone(state, unit.side)
    line = [u.key for u in state.units.values() if u.side == unit.side and u.place in _IN_LINE]
    own = (line.index(unit.key) + 1) / (len(line) + 1)
    for inward in (depth - 0.5, depth / 2):
        for share in sorted((own, *(n / 8 for n in range(1, 8))), key=lambda n: abs(n - own)):
            order = c.Deploy(unit.key, rounded(scene.field.point_from(edge, inward, share)))
            try:
                dispositions(scene, unit.side, order)
            except Refused:
                continue
            yield order


_IN_LINE = (Place.WAITING, Place.TABLE)


def deploy(play: Play, side: str, order: c.Deploy) -> None:
    spots, unit = dispositions(play, side, order), play.state.units[order.unit]
    facing = zone(play.state, side)[0].inward
    play.emit(e.Deployed(side, unit.key, spots, facing, SANDBAGS * unit.prepared))
    _ready_if_done(play, side)


def deploy_all(play: Play, side: str, order: c.DeployAll) -> None:
    """A formation that finds no room is held back."""
    for unit in play.state.posted(side, Place.WAITING):
        if place := next(places_for(play, unit), None):
            deploy(play, side, place)
        else:
            hold_back(play, side, c.HoldBack(unit.key))
    _ready_if_done(play, side)


def hold_back(play: Play, side: str, order: c.HoldBack) -> None:
    play.emit(e.HeldBack(side, waiting_unit(play.state, side, order.unit).key))
    _ready_if_done(play, side)


def _ready_if_done(play: Play, side: str) -> None:
    state = play.state
    if side not in state.waiting or state.posted(side, Place.WAITING):
        return
    play.emit(e.Awaited(Phase.DEPLOYMENT, tuple(each for each in state.waiting if each != side)))
    for key, each in state.sides.items():
        shown = not state.waiting or (key == side and each.role.defends and not state.turn)
        if shown and (units := tuple(u.key for u in state.posted(key) if not u.known)):
            play.emit(e.Sighted(key, units))


def sides_expecting_reserves(state: State) -> tuple[str, ...]:
    return tuple(
        key
        for key, side in state.sides.items()
        if state.turn >= side.role.reinforcements.from_turn and state.posted(key, Place.RESERVE)
    )


def roll_for_reserves(play: Play, side: str, order: c.Resolve) -> None:
    state, terms = play.state, play.state.sides[side].role.reinforcements
    holder = next((o.holder for o in state.objectives if o.name == terms.delayed_by), None)
    bonus = state.turn - 1 - DELAY * (holder not in (None, side))
    roll = play.dice.roll(Die.D6, side, "reinforcements") if terms.needs else None
    come = roll is None or roll.score + bonus >= terms.needs
    arrivals = tuple(unit.key for unit in state.posted(side, Place.RESERVE) if come)
    play.emit(e.ReservesRolled(side, roll, bonus, terms.needs, arrivals))
    play.emit(e.Awaited(Phase.RESERVES, state.waiting[1:]))
