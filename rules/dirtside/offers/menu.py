"""Turning candidate orders into offers, keeping only the legal ones."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from msgspec import structs

from rules.dirtside.game.dispatch import is_legal, write_order
from rules.dirtside.game.play import Scene
from rules.dirtside.offers.kinds import KIND_OF
from rules.dirtside.orders import Order, Shot
from rules.dirtside.procedures import Waiting
from rules.engine.decisions import Control, Field, Offer, Option
from rules.engine.geometry import Point
from rules.engine.plain import plain_json

PendingT = TypeVar("PendingT", bound=Waiting)


class Menu(Generic[PendingT]):
    def __init__(self, scene: Scene, pending: PendingT) -> None:
        self.scene = scene
        self.state = scene.state
        self.pending = pending

    def legal(self, order: Order) -> bool:
        return is_legal(self.scene, self.pending, order)

    def plain(self, label: str, order: Order) -> Iterator[Offer]:
        if self.legal(order):
            yield offer(label, order)

    def pick(
        self,
        label: str,
        control: Control,
        name: str,
        asks: str,
        candidates: Iterable[tuple[str, Order]],
    ) -> Iterator[Offer]:
        """One offer for labelled orders that differ only in the argument `name`."""
        legal = [(text, order) for text, order in candidates if self.legal(order)]
        if legal:
            options = tuple(_option_for(order, name, text) for text, order in legal)
            yield offer(label, legal[0][1], Field(control, name, asks, options))


def option(
    value: object, label: str, group: str = "", *, actor: str = "", at: Point | None = None
) -> Option:
    data = plain_json(value)
    if isinstance(value, Shot):
        return Option(data, label, group, value.element, value.target, value.weapon)
    return Option(data, label, group, actor, at=at)


def _option_for(order: Order, name: str, label: str) -> Option:
    value = getattr(order, name)
    at = value[0].at if name == "landings" else value if name == "at" else None
    found = option(value, label, actor=value if name in ("unit", "element") else "", at=at)
    return structs.replace(found, target=value) if name in ("target", "join") else found


def any_of(name: str, asks: str, options: tuple[Option, ...]) -> Field:
    """Unless the player says otherwise, it is all of them: or the first of each group."""
    firsts = {each.group or str(each.value): each.value for each in reversed(options)}
    usual = [each.value for each in options if each.value in firsts.values()]
    return Field(Control.CHOICE, name, asks, options, many=True, default=usual)


def offer(label: str, order: Order, *fields: Field) -> Offer:
    asked = {field.name for field in fields}
    given = {name: value for name, value in write_order(order).items() if name not in asked}
    return Offer(label, given, fields, KIND_OF[type(order)], given.get("unit", ""))
