"""Fire between battles: what a campaign asks of a ruleset's artillery.

The campaign decides who fires at whom and keeps the ammunition. The ruleset says what the shells
do. Nothing here changes its arguments.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from rules.engine.dice import Dice, Die
from rules.engine.setup import DesignSetup, UnitSetup


class Troop(Struct, frozen=True):
    """A unit away from any table, with its teams dismounted."""

    unit: UnitSetup
    designs: Mapping[str, DesignSetup]  # a key means the same design in every troop
    dug_in: bool = False


class Salvo(Struct, frozen=True):
    """One effective mission, which spends one marker."""

    battery: Troop
    target: Troop
    munition: str
    options: Mapping[str, Any] = {}  # the campaign's house rules


class Hit(Struct, frozen=True):
    """What became of an element on which shells fell."""

    element: str
    lost: bool = False
    damage: tuple[str, ...] = ()  # all its lasting damage, old and new
    draws: tuple[str, ...] = ()  # each draw or roll against it, in words that name no firer


class Search(Struct, frozen=True):
    """The roll that locates an enemy battery."""

    die: Die
    needs: int


class Gunnery(Protocol):
    def shells(self, battery: Troop, *, at_infantry: bool) -> Sequence[str]:
        """The markers it holds that may be fired between battles, best first for such a target.

        Empty for a unit with no gun that can fire.
        """

    def search(self, battery: Troop, missions: int) -> Search | None:
        """For a battery that has fired so many missions. None if this one has no means to look."""

    def bombard(self, salvo: Salvo, caught: Sequence[str], dice: Dice) -> Sequence[Hit]:
        """An open sheaf on these elements of the target."""

    def counter_battery(self, salvo: Salvo, dice: Dice) -> Sequence[Hit]:
        """A strike on a battery that has been located."""
