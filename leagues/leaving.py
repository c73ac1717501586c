"""What leaving the site does to someone's leagues. Their players and results stay."""

from collections.abc import Iterator
from functools import partial

from django.db.models import Prefetch

from accounts.leaving import Office
from accounts.models import User
from leagues.models import League, Player, Secretary
from leagues.seasons import secretary_add


def secretaryships(user: User) -> Iterator[Office]:
    comrades = Secretary.objects.filter(user__is_active=True).exclude(user=user)
    players = Player.objects.filter(user__is_active=True).exclude(user=user).select_related("user")
    alone = League.objects.filter(secretaries__user=user).exclude(pk__in=comrades.values("league"))
    for league in alone.prefetch_related(Prefetch("players", players)):
        yield Office(
            f"league-{league.uuid}",
            f"secretary of {league}",
            [player.user for player in league.players.all() if player.user],
            partial(_appoint, league, user),
        )


def leagues_leave(user: User) -> None:
    """The secretary decides whether to drop a player who no longer has an account."""
    user.secretaryships.all().delete()
    user.league_players.update(user=None)


def _appoint(league: League, leaver: User, heir: User) -> None:
    secretary_add(league, by=leaver, username=heir.username)
