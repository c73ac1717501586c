"""Telling every member that the rules will change."""

from campaign.history.models import Bulletin, Heading
from campaign.war.models import Turn
from rules.campaign.settings import SETTINGS, Settings


def rules_announce(turn: Turn, old: Settings, new: Settings) -> None:
    if changes := _changes(old, new):
        text = f"The rules change from turn {turn.number + 1}. {' '.join(changes)}"
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=text, urgent=True)


def _changes(old: Settings, new: Settings) -> list[str]:
    def said(value: int) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else f"{value:,}"

    values = ((each, getattr(old, each.name), getattr(new, each.name)) for each in SETTINGS)
    return [f"{each.title}: {said(b)}, where it was {said(a)}." for each, a, b in values if a != b]
