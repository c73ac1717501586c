"""The facts that the rules ask of a table."""

from collections.abc import Sequence
from typing import Protocol

from rules.base_seven.state import Element

Elements = Sequence[Element]
CONTACT = 2  # centimetres: for close combat, and for mounting


class Table(Protocol):
    def range_to(self, firer: Element, targets: Elements) -> float | None:
        """Centimetres to the nearest of them that it sees."""

    def seen(self, firer: Element, targets: Elements) -> list[Element]:
        """Asked only once it is known to see at least one."""

    def spots(self, observers: Elements, targets: Elements) -> bool: ...

    def cover(self, element: Element) -> int: ...

    def strays(self, unit: str) -> list[Element]:
        """Those that are out of coherency."""

    def excused(self, strays: Elements) -> bool:
        """Whether they have closed by the shortest way, and only terrain has held them up."""

    def in_contact(self, elements: Elements, enemies: Elements) -> list[Element]: ...
