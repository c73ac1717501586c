"""What a league adds to the page of a fixture's battle."""

from accounts.access import Standing
from battles.hooks import Crumb, Panel, Surroundings
from battles.models import Battle
from leagues.games.models import SCOPE, Bout


def battle_surroundings(battle: Battle, _standing: Standing) -> Surroundings | None:
    if not battle.scope.startswith(SCOPE):
        return None
    bouts = Bout.objects.select_related("fixture__division__season__league", "fixture__round")
    if (bout := bouts.filter(battle=battle).first()) is None:
        return None
    fixture, league = bout.fixture, bout.fixture.division.season.league
    crumbs = [
        Crumb(league.name, league.get_absolute_url()),
        Crumb(f"{fixture.round or fixture.division} fixture", fixture.get_absolute_url()),
    ]
    return Surroundings(crumbs, calls=[Panel("games/battle_call.html", {"bout": bout})])
