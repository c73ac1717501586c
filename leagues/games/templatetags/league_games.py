from django import template

from leagues.access import Visit
from leagues.games import pacts
from leagues.games.bouts import Opening
from leagues.games.models import Pact
from leagues.models import Division, Entry, Fixture, Season

register = template.Library()


@register.simple_tag
def opening_of(fixture: Fixture, visit: Visit) -> Opening:
    return Opening(fixture, visit)


@register.simple_tag
def pacts_seen(division: Division, visit: Visit) -> list[Pact]:
    return pacts.pacts_seen(division, visit)


@register.simple_tag
def pacts_of(season: Season) -> list[Pact]:
    return list(pacts.pacts_in_full().filter(division__season=season))


@register.simple_tag
def entries_of(division: Division) -> list[Entry]:
    return list(division.entries.select_related("player").order_by("player__name"))
