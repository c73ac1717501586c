"""A league, built quickly through its real services."""

import pytest

from core.errors import RefusedError
from leagues.draws import draw_preview, draw_publish
from leagues.entries import entry_add
from leagues.models import Division, Format, Line
from leagues.rulings import result_rule
from leagues.seasons import division_create, league_create, season_create
from leagues.selectors import Sheet, fixtures_in_full
from rules.campaign.ladder import Outcome

WIN, DRAW, LOSS = Line(Outcome.WIN), Line(Outcome.DRAW), Line(Outcome.LOSS)


def league_of(secretary, players, *, name="Tuesday League", is_public=False, season=None, **fields):
    """One division. `players` are names, users or a number; `season` holds the season's fields."""
    league = league_create(by=secretary, name=name, is_public=is_public)
    spring = season_create(league, by=secretary, **{"name": "Spring", **(season or {})})
    fields.setdefault("format", Format.ROUND_ROBIN)
    division = division_create(spring, by=secretary, name="Premier", **fields)
    enter(division, players)
    return division


def enter(division, players):
    if isinstance(players, int):
        players = [f"Player {number}" for number in range(1, players + 1)]
    by = secretary_of(division)
    return [
        entry_add(division, by=by, **{"name" if isinstance(player, str) else "user": player})
        for player in players
    ]


def secretary_of(division):
    return division.season.league.secretaries.first().user


def entry_of(division, name):
    return division.entries.select_related("player").get(player__name=str(name))


def drawn(division, **publishing):
    """Draw and publish the next round. Returns its fixtures, any bye among them."""
    by = secretary_of(division)
    round_ = draw_publish(draw_preview(division, by=by), by=by, **publishing)
    return list(fixtures_in_full().filter(round=round_))


def between(division, *names):
    """The latest fixture of just these players."""
    wanted = set(map(str, names))
    return [f for f in Sheet(division).fixtures if set(map(str, f.seats.all())) == wanted][-1]


def lines_for(fixture, winner):
    """With no winner, a draw."""
    assert winner is None or str(winner) in map(str, fixture.seats.all())
    return [
        DRAW if winner is None else WIN if str(seat) == str(winner) else LOSS
        for seat in fixture.seats.all()
    ]


def settle(fixture, winner, **ruling):
    """The secretary enters the result, or corrects it."""
    ruling = {"lines": lines_for(fixture, winner), "reason": "As the score sheet says.", **ruling}
    return result_rule(fixture, by=secretary_of(fixture.division), **ruling)


def refused(code):
    return pytest.raises(RefusedError, check=lambda refusal: refusal.code == code)


def points_in(division):
    """Each player's points by name, from the top of the table."""
    sheet = Sheet(Division.objects.get(pk=division.pk))
    return {str(sheet.entries[row.player]): row.points for row in sheet.table}
