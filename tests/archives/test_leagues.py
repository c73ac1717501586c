from django.urls import reverse

from battles.models import Battle
from battles.services import battle_fight
from leagues.closing import season_close
from leagues.models import Division
from leagues.selectors import Sheet
from tests.support.archives import exported, imported, tables_in, undone
from tests.support.jobs import run_jobs
from tests.support.league import drawn, league_of, points_in, settle
from tests.support.league_games import Duel


def division_of(league):
    return Division.objects.get(season__league=league)


def test_a_closed_season_has_the_same_table_elsewhere(umpire, stranger, client_for):
    with undone():
        division = league_of(umpire, [umpire, "Bo", "Cy", "Di"])
        for fixture in drawn(division):
            settle(fixture, fixture.seats.all()[0])
        league, client = division.season.league, client_for(umpire)
        page = reverse("archives:league", args=[league.slug])
        client.post(page)
        assert "You also play in Spring" in client.get(page).text
        assert not umpire.transfers.exists()

        season_close(division.season, by=umpire, unplayed="call off")
        client.post(page)
        run_jobs()
        content = client.get(reverse("archives:download", args=[umpire.transfers.get().uuid]))
        content, table, points = content.getvalue(), Sheet(division).table, points_in(division)
    moved = division_of(imported(content, keeper=stranger))
    assert moved.season.is_closed
    assert Sheet(moved).table == table
    copy = division_of(imported(content, as_copy=True))
    assert list(points_in(copy).items()) == list(points.items())


def test_a_fixtures_battle_moves_unfought_and_ends_the_same(umpire, owner, opponent):
    def ending(league):
        run_jobs()
        return Battle.objects.get().digest, points_in(division_of(league))

    with undone():
        battle = Duel(umpire, owner, opponent).open()
        battle_fight(battle)
        league = battle.bout.fixture.division.season.league
        content, expected = exported(league), ending(league)
    assert expected[0]
    assert sum(expected[1].values()) > 0
    moved = imported(content)
    assert tables_in(exported(moved)) == tables_in(content)
    assert ending(moved) == expected
