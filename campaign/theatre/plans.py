"""A battle's set-up while it can still be added to, and the hooks that add to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from campaign.forces.models import Unit
from campaign.theatre.models import Clash
from campaign.theatre.proceedings import Proceedings
from campaign.war.lineup import Army
from rules.campaign.atlas import Sector
from rules.campaign.theatre.contact import Party
from rules.engine.setup import Posting


@dataclass
class BattlePlan:
    """`armies` are those of `parties`, in the same order. A defender comes last."""

    proceedings: Proceedings
    clash: Clash
    sector: Sector
    title: str
    parties: tuple[Party, ...]
    armies: list[Army]
    options: dict[str, Any] = field(default_factory=dict)  # the umpire's house rules override these

    def army_of(self, faction: str) -> Army | None:
        """The one that this faction or its allies have here."""
        side = self.proceedings.board.sides[faction]
        return next(
            (a for p, a in zip(self.parties, self.armies, strict=True) if p.side == side), None
        )

    def lend(self, army: Army, units: Iterable[Unit], posting: Posting) -> list[Unit]:
        """Add units from `units_in_full`, and give those that were free to come."""
        clashes = self.proceedings.turn.clashes.exclude(state=Clash.State.SETTLED)
        busy = {group for clash in clashes for group in clash.fight.groups}
        free = [
            unit
            for unit in units
            if unit.fit_elements and unit not in army.units
            if not unit.engagement_id and unit.group.key not in busy
        ]
        army.units += free
        army.postings |= {unit.pk: posting for unit in free if unit.posting != Posting.ORBIT}
        return free


BattleHook = Callable[[BattlePlan], None]
_hooks: dict[str, tuple[int, BattleHook]] = {}


def register_battle_hook(key: str, hook: BattleHook, *, place: int = 50) -> None:
    """Add to every battle on a map. Hooks run by place, then by key."""
    _hooks[key] = place, hook


def hooks_run(plan: BattlePlan) -> None:
    for key in sorted(_hooks, key=lambda key: (_hooks[key][0], key)):
        _hooks[key][1](plan)
