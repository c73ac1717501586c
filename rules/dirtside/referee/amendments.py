"""Carrying out a ruling. It sets just what the umpire says: no test or marker follows from it."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import structs

from rules.dirtside import procedures as p
from rules.dirtside.events import rulings as events
from rules.dirtside.events.base import DirtsideEvent
from rules.dirtside.events.bookkeeping import Revised
from rules.dirtside.game import artillery, dispatch, hidden
from rules.dirtside.game.play import Play
from rules.dirtside.pieces import Element, Mode, Place, Posture
from rules.dirtside.referee.subjects import DAMAGED, DESTROYED, NOBODY, middle_of
from rules.dirtside.scars import Cloud
from rules.dirtside.state import State
from rules.engine.decisions import Refused
from rules.engine.dice import Dice
from rules.engine.geometry import Point
from rules.engine.referee import Ruling
from rules.engine.report import Fate
from rules.engine.setup import TableKind
from rules.engine.troops import Confidence, Quality

Values = dict[str, Any]

_STILL_TO_COME = (Place.WAITING, Place.RESERVE, Place.ALOFT, Place.ABOARD)
_TYPES: Mapping[str, Callable[[Any], Any]] = {
    "confidence": Confidence,
    "quality": Quality,
    "fate": Fate,
    "posture": Posture,
    "mode": Mode,
    "at": lambda at: (float(at[0]), float(at[1])),
    "facing": lambda degrees: float(degrees % 360),
}


def rule(state: State, ruling: Ruling, given: Values, dice: Dice) -> list[DirtsideEvent]:
    play = Play(state, None, dice)
    values = {name: _TYPES[name](v) if name in _TYPES else v for name, v in given.items()}
    field = state.scenario.battlefield
    if "at" in values and not field.holds(values["at"]):
        size = f'{field.width:g}" from west to east, and {field.depth:g}" from north to south'
        raise Refused("off_table", "", f"That is off the table, which is {size}.")
    kind, _, key = ruling.subject.partition(":")
    _AMENDMENTS[kind](play, key, values, ruling)
    _settle(play)
    return play.events


def _settle(play: Play) -> None:
    """Whatever was under way goes on without what the ruling has taken from it."""
    for unit in list(play.state.units.values()):
        if unit.place in _STILL_TO_COME and not play.state.members(unit.key):
            play.emit(events.UnitRuled(unit.key, structs.replace(unit, place=Place.HELD_BACK), ""))
    top = play.state.stack[-1]
    if isinstance(top, p.Choosing):
        artillery.lapse_if_silenced(play, top.side)
    dispatch.run_on(play)


def _unit(play: Play, key: str, values: Values, ruling: Ruling) -> None:
    unit, words = play.state.units[key], ruling.in_words(values)
    if "activated" in values and key in play.state.activations:
        message = f"{unit.name} is in the middle of its activation. Let it end, or take it back."
        raise Refused("activating", "DS-4.5", message)
    if (to := values.pop("at", None)) and (middle := middle_of(play.state, unit)):
        _shift(play, key, middle, to)
    if "confidence" in values and Confidence.ROUTED in (unit.confidence, values["confidence"]):
        values["has_routed"] = values["confidence"] is Confidence.ROUTED
    if "leadership" in values:
        values["has_lost_leader"] = True  # or the report would give the leadership it came with
    play.emit(events.UnitRuled(key, structs.replace(unit, **values), words))


def _shift(play: Play, unit: str, start: Point, end: Point) -> None:
    """In formation, as far as the table's edges allow."""
    field = play.state.scenario.battlefield
    for element in play.state.exposed(unit):
        if element.at:
            x = min(max(element.at[0] + end[0] - start[0], 0), field.width)
            y = min(max(element.at[1] + end[1] - start[1], 0), field.depth)
            play.emit(events.ElementRuled(unit, _put(play, element, (round(x, 2), round(y, 2)))))


def _put(play: Play, element: Element, at: Point | None) -> Element:
    _halt(play, element.key)
    put = structs.replace(element, at=at, carrier=None, entered_wood_at=None)
    wading = play.table.in_water(put) and not put.airborne if at else False
    return structs.replace(put, wading=wading, moves=element.moves + 1)


def _halt(play: Play, key: str) -> None:
    """The rest of its route was priced from where it stood."""
    for depth, each in enumerate(play.state.stack):
        if isinstance(each, p.Moving) and any(track.element == key for track in each.tracks):
            tracks = tuple(track for track in each.tracks if track.element != key)
            passed = {other: path for other, path in each.passed.items() if other != key}
            play.emit(Revised(depth, structs.replace(each, tracks=tracks, passed=passed)))


def _stores(play: Play, key: str, values: Values, ruling: Ruling) -> None:
    secrets, words = play.state.secrets[key], ruling.in_words(values)
    held = {kind: values.pop(f"held {kind}", count) for kind, count in secrets.munitions.items()}
    ready = {
        kind: min(values.pop(f"ready {kind}", secrets.ready.get(kind, 0)), count)
        for kind, count in held.items()
    }
    if "at" in values:
        values["plotted"] = (values.pop("at"),)
    now = structs.replace(secrets, munitions=held, ready=ready, **values)
    play.emit(events.StoresRuled(secrets.side, key, now, words))


def _element(play: Play, key: str, values: Values, ruling: Ruling) -> None:
    was, words = play.state.elements[key], ruling.in_words(values)
    if _upsets_a_pass(play.state, key, values):
        message = f"{was.name} is flying its pass. Rule on it when that is over, or take it back."
        raise Refused("in_flight", "DS-10.2", message)
    now = structs.replace(was, moves=was.moves + 1, **_modules(was, values))
    now = structs.replace(now, **values)
    if "at" in values:
        now = _put(play, now, now.at)
    if "mode" in values:
        _halt(play, key)
    if now.fate is not Fate.SURVIVED or now.immobilised:
        now = structs.replace(now, mode=Mode.GROUNDED)
    if now.fate is Fate.SURVIVED and was.fate is not Fate.SURVIVED:
        now = _restored(play, now)
    if now.fate is not Fate.SURVIVED and was.fate is Fate.SURVIVED:
        now = structs.replace(now, casualty=True)
    play.emit(events.ElementRuled(now.unit, now, words))
    if now.fate is not Fate.SURVIVED:
        _turn_out_passengers(play, now)
        _stand_down(play, key)


def _upsets_a_pass(state: State, key: str, values: Values) -> bool:
    """What it is to drop has been checked already. A flight of WWII can bear a loss."""
    bars = {p.Sortie: {"fate", "loads_used"}, p.Run: {"bombs_dropped"}}
    flights = (each for each in state.stack if isinstance(each, p.Sortie | p.Run))
    return any(key in each.craft and bars[type(each)] & values.keys() for each in flights)


def _stand_down(play: Play, key: str) -> None:
    """A wreck gives up any shot that it was being offered."""
    for depth, each in enumerate(play.state.stack):
        if isinstance(each, p.Intercepting) and each.ads == key:
            play.emit(Revised(depth, structs.replace(each, missiles={})))
        elif isinstance(each, p.Flak) and key in each.guns:
            guns = tuple(gun for gun in each.guns if gun != key)
            play.emit(Revised(depth, structs.replace(each, guns=guns)))


def _modules(element: Element, values: Values) -> Values:
    damaged, lost = set(element.modules_damaged), set(element.modules_lost)
    for name in [name for name in values if name.startswith("module ")]:
        index, harm = int(name.removeprefix("module ")), values.pop(name)
        damaged = damaged | {index} if harm == DAMAGED else damaged - {index}
        lost = lost | {index} if harm == DESTROYED else lost - {index}
    modules = element.vehicle.modules if element.vehicle else ()
    hull = {index for index, module in enumerate(modules) if not module.tread}
    if hull and hull <= lost and values.get("fate", element.fate) is Fate.SURVIVED:
        message = f"{element.name} would have no hull left. Keep a module, or knock it out."
        raise Refused("no_hull", "", message)
    return {"modules_damaged": tuple(sorted(damaged)), "modules_lost": tuple(sorted(lost))}


def _restored(play: Play, element: Element) -> Element:
    state, key = play.state, element.key
    for casevac in [each for each in state.elements.values() if key in each.wounded]:
        load = tuple(other for other in casevac.wounded if other != key)
        play.emit(events.ElementRuled(casevac.unit, structs.replace(casevac, wounded=load)))
    element = structs.replace(
        element, killed_by=None, casualty=element.damaged, collected=False, evacuated=False
    )
    carrier = state.elements.get(element.carrier or "")
    if carrier and not carrier.present:
        message = f"{element.name} was riding in {carrier.name}. Put that back in action first."
        raise Refused("no_carrier", "", message)
    if carrier or element.departed:
        return structs.replace(element, placed=bool(carrier and carrier.placed))
    if state.units[element.unit].place is not Place.TABLE:
        return structs.replace(element, placed=False, at=None)
    if element.at is None and state.table is TableKind.MAPPED:
        baseline = state.sides[element.side].role.baseline
        spots = (each.at for each in state.exposed(element.unit) if each.at)
        home = state.scenario.battlefield.point_from(baseline, 1, 0.5)
        element = _put(play, element, next(spots, home))
    return structs.replace(element, placed=True)


def _turn_out_passengers(play: Play, carrier: Element) -> None:
    """They stand beside it. With no ground under them, they are lost with it."""
    passengers = play.state.passengers(carrier.key)
    landed = carrier.placed and not carrier.carrier
    landed = landed and play.state.units[carrier.unit].place is Place.TABLE
    spots = play.table.beside(carrier, passengers) if passengers and landed else {}
    for each in passengers:
        if landed:
            now = _put(play, each, spots.get(each.key, carrier.at))
            words = f"{each.name} gets out."
        else:
            fate = Fate.LOST if each.team else Fate.DESTROYED
            now, words = structs.replace(each, fate=fate, casualty=True), f"{each.name} is lost."
        play.emit(events.ElementRuled(each.unit, now, words))
        if not landed:
            _turn_out_passengers(play, now)


def _objective(play: Play, key: str, values: Values, ruling: Ruling) -> None:
    objective = play.state.objectives[int(key)]
    words = ruling.in_words(values, withheld=("value",))
    if values.get("holder") == NOBODY:
        values["holder"] = None
    elif "holder" in values:
        values["known_to"] = tuple(sorted({*objective.known_to, values["holder"]}))
    play.emit(events.ObjectiveRuled(int(key), structs.replace(objective, **values), words))


def _marker(play: Play, letter: str, values: Values, ruling: Ruling) -> None:
    """Whatever hides under it moves with it, and only its own side sees that."""
    marker = play.state.markers[letter]
    moved = structs.replace(marker, at=values.get("at", marker.at))
    play.emit(events.MarkerRuled(moved, ruling.in_words(values)))
    for unit, secrets in play.state.secrets.items():
        if secrets.marker == letter and marker.at and moved.at and moved != marker:
            _shift(play, unit, marker.at, moved.at)
    if values.get("turned"):
        hidden.turn_over(play, [moved])


def _hazard(play: Play, name: str, values: Values, ruling: Ruling) -> None:
    at, removed = values.get("at", play.state.hazards[name].at), values.get("removed", False)
    play.emit(events.HazardRuled(name, at, removed, ruling.in_words(values)))


def _smoke(play: Play, key: str, values: Values, ruling: Ruling) -> None:
    clouds, words = list(play.state.clouds), ruling.in_words(values)
    if "inches" in values:
        values["inches"] = float(values["inches"])
    if key == "new":
        if not values.get("inches"):
            raise Refused("no_smoke", "", "Give the new smoke a length.")
        middle = next((each.default for each in ruling.fields if each.name == "at"), None)
        at = values.get("at", middle and tuple(middle))
        clouds.append(Cloud(at, values["inches"], play.state.turn))
    else:
        clouds[int(key)] = structs.replace(clouds[int(key)], **values)
    play.emit(events.SmokeRuled(tuple(cloud for cloud in clouds if cloud.inches), words))


_AMENDMENTS: dict[str, Callable[[Play, str, Values, Ruling], None]] = {
    "unit": _unit,
    "stores": _stores,
    "element": _element,
    "objective": _objective,
    "marker": _marker,
    "hazard": _hazard,
    "smoke": _smoke,
}
