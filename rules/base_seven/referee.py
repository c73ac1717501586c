"""What happens to a battle outside its rules of play."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from rules.base_seven import commands as c
from rules.base_seven.events import manoeuvre, sequence
from rules.base_seven.game import damage, dispatch, victory
from rules.base_seven.game.play import Play
from rules.base_seven.numbers import Health
from rules.base_seven.state import Element, Ending, Formation, Place, State
from rules.engine.decisions import Control, Decision, Field, Option, Refused
from rules.engine.dice import Dice, Throw
from rules.engine.events import Event
from rules.engine.geometry import rounded
from rules.engine.referee import Answer, Interrupt, Orders, Ruling

SPREAD = "spread"
MOST_MARKERS = 99
_CONDITIONS = tuple(Option(each, each.capitalize()) for each in ("whole", "damaged", "destroyed"))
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
        if unit.place is Place.TABLE:
            field = Field(
                Control.CHOICE, "suppressed", "Suppressed", _YES_NO, default=unit.suppressed
            )
            yield Ruling(f"unit:{unit.key}", unit.name, unit.name, (field,))
            for each in (e for e in view.roster(unit.key) if not e.departed):
                yield Ruling(f"element:{each.key}", unit.name, each.name, tuple(_fields(each)))
        if stores := view.stores.get(unit.key):
            fields: tuple[Field, ...] = tuple(
                Field(
                    Control.CHOICE,
                    name,
                    name.replace("_", " ").capitalize(),
                    _YES_NO,
                    default=getattr(stores, name),
                )
                for name in ("out_of_ammunition", "out_of_fuel")
            )
            if unit.place is Place.OFF_TABLE:
                left = stores.markers
                fields = (
                    Field(
                        Control.NUMBER,
                        "markers",
                        "Missions left",
                        low=0,
                        high=MOST_MARKERS,
                        default=left,
                    ),
                )
            yield Ruling(f"stores:{unit.key}", unit.name, f"The stores of {unit.name}", fields)
    holders = (Option("", "Nobody"), *(Option(key, side.name) for key, side in view.sides.items()))
    for objective in view.objectives:
        field = Field(Control.CHOICE, "holder", "Held by", holders, default=objective.holder or "")
        yield Ruling(f"objective:{objective.name}", "Objectives", objective.name, (field,))


def _fields(element: Element) -> Iterator[Field]:
    health, most = element.health, element.design.damage_capacity
    condition = "destroyed" if health.lost else "damaged" if health.damaged else "whole"
    yield Field(Control.CHOICE, "condition", "Condition", _CONDITIONS, default=condition)
    label = "Damage Capacity left"
    yield Field(Control.NUMBER, "capacity", label, low=0, high=most, default=health.capacity)
    if element.at:
        yield Field(Control.POINT, "at", "Position", default=list(element.at))


def _audience(unit: Formation) -> str | None:
    return None if unit.known else unit.side


def _element(play: Play, key: str, values: dict[str, Any], words: str) -> None:
    state = play.state
    was = state.elements[key]
    health = replace(was.health, capacity=values.get("capacity", was.health.capacity))
    if condition := values.get("condition"):
        health = replace(health, damaged=condition != "whole", lost=condition == "destroyed")
    if health.damaged:
        health = Health(damaged=True, lost=health.lost)
    at = rounded(values["at"]) if "at" in values else was.at
    if at and play.map and not (play.field.holds(at) and play.map.ground.spot(at).passable):
        raise Refused("off_table", "", "That is off the table, or on impassable ground.")
    now = replace(was, health=health, at=at, killed_by=was.killed_by * health.lost)
    changed = [now]
    if health.lost:
        changed += [replace(rider, carrier=None, at=at) for rider in state.riders(key)]
    elif was.carrier and not (carrier := state.elements[was.carrier]).present:
        changed = [replace(now, carrier=None, at=carrier.at, departed=carrier.departed)]
    play.emit(sequence.Ruled(words, _audience(state.units[was.unit]), tuple(changed)))


def _unit(play: Play, key: str, values: dict[str, Any], words: str) -> None:
    unit = replace(play.state.units[key], **values)
    play.emit(sequence.Ruled(words, _audience(unit), units=(unit,)))
    if unit.suppressed:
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
