"""Turning candidate orders into offers, keeping only the legal ones."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import msgspec

from rules.dirtside.game.dispatch import is_legal, write_order
from rules.dirtside.game.play import Scene
from rules.dirtside.orders import Order
from rules.dirtside.procedures import Waiting
from rules.engine.decisions import Control, Field, Offer, Option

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
            yield Offer(label, write_order(order))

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
            options = tuple(option(getattr(order, name), text) for text, order in legal)
            yield offer(label, legal[0][1], Field(control, name, asks, options))


def option(value: object, label: str, group: str = "") -> Option:
    return Option(msgspec.json.decode(msgspec.json.encode(value)), label, group)


def offer(label: str, order: Order, *fields: Field) -> Offer:
    asked = {field.name for field in fields}
    given = {name: value for name, value in write_order(order).items() if name not in asked}
    return Offer(label, given, fields)
