"""The way from a battle's own page to the table-side one. It takes no query."""

from django.urls import reverse

from accounts.access import Standing
from battles.hooks import Panel, Surroundings, Tab
from battles.models import Battle, Mode


def surround(battle: Battle, standing: Standing) -> Surroundings | None:
    if battle.mode != Mode.TABLE_SIDE or not battle.is_live:
        return None
    url = reverse("tableside:play", args=[battle.uuid])
    due = not standing.commands.isdisjoint(battle.awaited)
    call = Panel("tableside/call.html", {"url": url, "plays": standing.commands, "due": due})
    return Surroundings(tabs=[Tab("At the table", url, 10)], calls=[call])
