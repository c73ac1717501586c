"""The way from a battle's other pages to its board."""

from django.urls import reverse

from accounts.access import Standing
from battles.hooks import Panel, Surroundings, Tab
from battles.models import Battle, Mode


def surroundings(battle: Battle, standing: Standing) -> Surroundings | None:
    if battle.mode != Mode.ONLINE or not battle.is_live:
        return None
    url, plays = reverse("online:play", args=[battle.uuid]), bool(standing.commands)
    due = not standing.commands.isdisjoint(battle.awaited)
    call = Panel("online/call.html", {"url": url, "plays": plays, "due": due})
    return Surroundings(tabs=[Tab("Play" if plays else "Watch", url, 10)], calls=[call])
