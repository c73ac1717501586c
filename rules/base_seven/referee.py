"""What happens to a battle outside its rules of play."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events import manoeuvre, sequence
from rules.base_seven.game import damage, dispatch, victory
from rules.base_seven.game.play import Play
from rules.base_seven.numbers import COVERS, Health
from rules.base_seven.state import Element, Ending, Formation, Place, State, Stores
from rules.engine.decisions import Control, Decision, Field, Option, Refused
from rules.engine.dice import Dice, Throw
from rules.engine.events import Event
from rules.engine.geometry import rounded
from rules.engine.referee import Answer, Interrupt, Orders, Ruling
from rules.engine.troops import Confidence, Quality

SPREAD = "spread"
MOST_MARKERS = 99
_CONDITIONS = ("whole", "damaged", "destroyed")
_LEVELS = {"quality": Quality, "confidence": Confidence}
_YES_NO = (Option(True, "Yes"), Option(False, "No"))
_HARMLESS = (
    *(sequence.Awaited, sequence.Deployed, sequence.HeldBack, sequence.OrdersPlaced),
    *(sequence.Progressed, sequence.ObjectiveTaken),
    *(manoeuvre.Moved, manoeuvre.Departed, manoeuvre.Mounted, manoeuvre.Dismounted),
)


class BaseSevenReferee:
    def interrupts(self, view: State, side: str) -> Sequence[Interrupt]:
        own = (u for u in view.units.values() if u.side == side and u.place is not Place.OFF_TABLE)
        policies = (Option(SPREAD, "Spread them to lose the fewest"),)
        units = tuple(Option(unit.key, unit.name) for unit in own)
        return [Interrupt(dispatch.ALLOCATION, "Allocating hits", policies, units)]

    def answer(self, view: State, decision: Decision, orders: Orders) -> Answer | None:
        if decision.kind == dispatch.ALLOCATION and orders.for_unit(view.hits[0].target) == SPREAD:
            return Answer(c.Spread().written())
        return None

    def concede(self, state: State, side: str) -> Sequence[Event]:
        return [victory.concession(state, side)]

    def draw(self, state: State) -> Sequence[Event]:
        return [sequence.BattleEnded(Ending(None, "The sides agreed to break off."))]

    def is_harmless(self, events: Sequence[Event], throws: Sequence[Throw]) -> bool:
        return not throws and all(isinstance(event, _HARMLESS) for event in events)

    def rulings(self, view: State) -> Sequence[Ruling]:
        return list(_rulings(view))

    def rule(
        self, state: State, ruling: Ruling, values: dict[str, Any], dice: Dice
    ) -> Sequence[Event]:
        play, words = Play(state, None, dice), ruling.in_words(values)
        kind, _, key = ruling.subject.partition(":")
        {"element": _element, "unit": _unit, "stores": _stores, "objective": _objective}[kind](
            play, key, values, words
        )
        dispatch.run_on(play)
        return play.events


def _rulings(view: State) -> Iterator[Ruling]:
    for unit in view.units.values():
        yield Ruling(f"unit:{unit.key}", unit.name, unit.name, tuple(_unit_fields(view, unit)))
        for each in view.roster(unit.key) if unit.place is Place.TABLE else ():
            if not each.departed:
                fields = tuple(_element_fields(each))
                yield Ruling(f"element:{each.key}", unit.name, each.name, fields)
        if stores := view.stores.get(unit.key):
            fields = tuple(_stores_fields(unit, stores))
            yield Ruling(f"stores:{unit.key}", unit.name, f"The stores of {unit.name}", fields)
    holders = (Option("", "Nobody"), *(Option(key, side.name) for key, side in view.sides.items()))
    for objective in view.objectives:
        field = Field(Control.CHOICE, "holder", "Held by", holders, default=objective.holder or "")
        yield Ruling(f"objective:{objective.name}", "Objectives", objective.name, (field,))


def _flag(name: str, label: str, now: bool) -> Field:
    return Field(Control.CHOICE, name, label, _YES_NO, default=now)


def _choice(name: str, values: Iterable[str], now: str) -> Field:
    options = tuple(Option(str(value), value.capitalize()) for value in values)
    return Field(Control.CHOICE, name, name.capitalize(), options, default=str(now))


def _number(name: str, label: str, now: int, high: int) -> Field:
    return Field(Control.NUMBER, name, label, low=0, high=high, default=now)


def _unit_fields(view: State, unit: Formation) -> Iterator[Field]:
    yield _choice("quality", Quality, unit.quality)
    if unit.place is not Place.OFF_TABLE:
        yield _choice("confidence", Confidence, unit.confidence)
        yield _flag("suppressed", "Suppressed", unit.suppressed)
    if unit.place is Place.TABLE and view.house_rules.go_go_go:
        yield _flag("exposed", "1 less armour for Go, Go, Go", unit.exposed)


def _stores_fields(unit: Formation, stores: Stores) -> Iterator[Field]:
    if unit.place is Place.OFF_TABLE:
        yield _number("markers", "Missions left", stores.markers, MOST_MARKERS)
    else:
        yield _flag("out_of_ammunition", "Out of ammunition", stores.out_of_ammunition)
        yield _flag("out_of_fuel", "Out of fuel", stores.out_of_fuel)


def _element_fields(element: Element) -> Iterator[Field]:
    health, design = element.health, element.design
    condition = "destroyed" if health.lost else "damaged" if health.damaged else "whole"
    yield _choice("condition", _CONDITIONS, condition)
    yield _number("capacity", "Damage Capacity left", health.capacity, design.damage_capacity)
    if design.ablative:
        yield _flag("ablative", "Ablative armour whole", health.ablative)
    if not element.carrier:
        yield _number("cover", "Cover of its own (sandbags are 3)", element.cover, max(COVERS))
    if element.at:
        yield Field(Control.POINT, "at", "Position", default=list(element.at))


def _audience(unit: Formation) -> str | None:
    return None if unit.known else unit.side


def _element(play: Play, key: str, values: dict[str, Any], words: str) -> None:
    state = play.state
    was = state.elements[key]
    health = replace(was.health, **{n: values[n] for n in ("capacity", "ablative") if n in values})
    if condition := values.get("condition"):
        health = replace(health, damaged=condition != "whole", lost=condition == "destroyed")
    if health.damaged:
        health = Health(damaged=True, lost=health.lost)
    at = rounded(values["at"]) if "at" in values else was.at
    if at and play.map and not (play.field.holds(at) and play.map.ground.spot(at).passable):
        raise Refused("off_table", "", "That is off the table, or on impassable ground.")
    cover = values.get("cover", was.cover)
    now = replace(was, health=health, at=at, cover=cover, killed_by=was.killed_by * health.lost)
    changed = [now]
    if health.lost:
        changed += [replace(rider, carrier=None, at=at) for rider in state.riders(key)]
    elif was.carrier and not (carrier := state.elements[was.carrier]).present:
        changed = [replace(now, carrier=None, at=carrier.at, departed=carrier.departed)]
    play.emit(sequence.Ruled(words, _audience(state.units[was.unit]), tuple(changed)))


def _unit(play: Play, key: str, values: dict[str, Any], words: str) -> None:
    levels = {name: level(values[name]) for name, level in _LEVELS.items() if name in values}
    unit = replace(play.state.units[key], **values | levels)
    play.emit(sequence.Ruled(words, _audience(unit), units=(unit,)))
    if values.get("suppressed"):
        damage.suppress(play, key)


def _stores(play: Play, key: str, values: dict[str, Any], words: str) -> None:
    stores = {key: replace(play.state.stores[key], **values)}
    play.emit(sequence.Ruled(words, play.state.units[key].side, stores=stores))


def _objective(play: Play, name: str, values: dict[str, Any], words: str) -> None:
    objectives = tuple(
        replace(each, holder=values["holder"] or None) if each.name == name else each
        for each in play.state.objectives
    )
    play.emit(sequence.Ruled(words, objectives=objectives))
