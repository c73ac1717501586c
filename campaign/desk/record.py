"""Entering a correction in the record, and telling those it touches (CA-33)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from accounts.models import User
from campaign.desk.models import LONGEST_REASON, Change, Correction
from campaign.history.models import Bulletin, Heading
from campaign.war.models import Campaign, Faction, Turn
from campaign.war.turns import campaign_lock, require_running
from core.errors import RefusedError


@dataclass(frozen=True)
class Pen:
    """Who is writing in the record, when, and why."""

    turn: Turn
    by: User
    reason: str

    def write(
        self,
        kind: str,
        summary: str,
        changes: Sequence[Change] = (),
        faction: Faction | None = None,
        **links: Any,
    ) -> Correction:
        """When the umpire also plays, everyone hears of a secret correction, but not what it is."""
        players = self.turn.campaign.memberships.exclude(faction=None)
        announced = faction is not None and players.filter(user=self.by).exists()
        self.tell(faction, self.in_words(summary, changes))
        if announced:
            self.tell(None, self.in_words(veiled(faction)))
        return self.turn.corrections.create(
            by=self.by,
            kind=kind,
            faction=faction,
            announced=announced,
            summary=summary,
            changes_json=[[each.subject, each.was, each.now] for each in changes],
            reason=self.reason,
            **links,
        )

    def in_words(self, summary: str, changes: Sequence[Change] = ()) -> str:
        listed = f" ({'; '.join(map(str, changes))})" if changes else ""
        return f"{summary}{listed}: {self.reason}"

    def tell(self, faction: Faction | None, text: str) -> None:
        Bulletin.objects.create(
            turn=self.turn, faction=faction, heading=Heading.UMPIRE, text=text, urgent=True
        )


def pen_for(campaign: Campaign, by: User, reason: str, *, running: bool = True) -> Pen:
    """It takes the campaign's lock."""
    turn = campaign_lock(campaign)
    if running:
        require_running(campaign)
    if not 0 < len(reason := reason.strip()) <= LONGEST_REASON:
        message = f"Give the players a reason, in {LONGEST_REASON} characters at most."
        raise RefusedError("no_reason", message, "reason")
    return Pen(turn, by, reason)


def veiled(faction: Faction | None) -> str:
    return f"The umpire, who also plays, made a correction for {faction}"


def changes_among(*candidates: tuple[str, object, object]) -> list[Change]:
    return [Change(what, str(was), str(now)) for what, was, now in candidates if was != now]
