import pytest
from django.db import transaction

from battles.models import Battle
from leagues.games.honours import most_decorated
from leagues.models import Division, Result, Season
from leagues.selectors import Sheet
from leagues.standings.grids import champion
from leagues.standings.tables import standings
from tests.support.jobs import run_jobs
from warroom.demo.league import league_install
from warroom.demo.people import Cast


def test_the_demo_league_has_something_of_everything_and_is_added_once(make_user):
    cast = Cast(*map(make_user, Cast._fields))
    league_install(cast)
    results = Result.objects.count()
    league_install(cast)
    assert Result.objects.count() == results

    now, before = (Sheet(each) for each in Division.objects.order_by("-season__starts_on"))
    table = standings(now)
    assert [line.row.points for line in table.lines] == [7, 6, 6, 6, 5, 4, 3]
    assert (table.waiting, table.disputed, table.lines[0].notes) == (1, 1, ["1 bye"])
    assert (before.division.season.is_closed, str(champion(before))) == (True, "Player")


@pytest.mark.full
def test_the_demo_league_has_honours_once_the_computer_has_fought_its_game(make_user):
    league_install(Cast(*map(make_user, Cast._fields)))
    run_jobs()
    assert most_decorated(Season.objects.first())


@pytest.mark.full
def test_every_demo_league_gets_the_same_result_from_the_computer(make_user):
    cast, reports = Cast(*map(make_user, Cast._fields)), []
    for _ in range(2):
        with transaction.atomic():
            league_install(cast)
            run_jobs()
            reports.append(Battle.objects.get().report)
            transaction.set_rollback(True)
    assert reports[0] is not None
    assert reports[0] == reports[1]
