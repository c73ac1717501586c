"""Coming and going: sign-up, lists, drops, and the step into the next season."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.invitations import invitation_accept
from campaign.forces.services import force_rename
from leagues.closing import moves_of, season_close, season_follow, season_reopen
from leagues.entries import entry_drop, entry_reinstate
from leagues.lists import list_in_force, list_submit
from leagues.models import Format
from leagues.results import result_report
from leagues.seasons import division_create, round_plan, round_update, season_update
from leagues.selectors import Sheet
from leagues.signup import claim_link, entries_paste, names_in, signup_open, signup_shut
from rules.league.games import How
from rules.league.ratings import ratings
from rules.league.table import Scoring
from tests.support.forces import imported
from tests.support.league import (
    DRAW,
    LOSS,
    between,
    drawn,
    enter,
    entry_of,
    league_of,
    points_in,
    refused,
    settle,
)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nÉmile @em",
        "\ufeffPlayers:\r\n\r\n1. Ann Lee \r\n2) Émile (@em)\r\n",
        "- Ann Lee,\n- Émile, @em",
        "1\tAnn Lee\t\n2\tÉmile\t@em",
        "Ann Lee, Émile @em",
        '"Ann Lee"; Émile @em;',
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(text):
    read = [(each.name, each.username) for each in names_in(text)]
    assert read == [("Ann Lee", ""), ("Émile", "em")]


def test_a_pasted_list_enters_all_or_none(umpire, owner):
    division = league_of(umpire, [])
    for text, code in (
        ("Émile\nBob\néMILE", "listed_twice"),
        ("Al\n\nBob @nobody", "unknown_user"),
    ):
        with refused(code) as caught:
            entries_paste(division, by=umpire, names=text)
        assert caught.value.message.startswith("Line 3: ")
    assert not division.season.league.players.exists()
    for _ in range(2):
        entries_paste(division, by=umpire, names="Ann @OWNER\nBob")
    assert [(str(e), e.player.user) for e in division.entries.all()] == [
        ("Ann", owner),
        ("Bob", None),
    ]


def test_players_sign_up_by_link_but_take_a_listed_place_only_by_its_own(
    umpire, owner, opponent, stranger
):
    division = league_of(umpire, ["Opponent"])
    link = signup_open(division, by=umpire)
    assert invitation_accept(link, owner) == division.get_absolute_url()
    with refused("namesake"):
        invitation_accept(link, opponent)
    claim = claim_link(entry_of(division, "Opponent").player, by=umpire)
    with refused("already_a_player"):
        invitation_accept(claim, owner)
    invitation_accept(claim, opponent)
    assert [entry.player.user for entry in division.entries.all()] == [opponent, owner]
    signup_shut(division)
    with refused("invitation_revoked"):
        invitation_accept(link, stranger)


@pytest.mark.rule("LG-5")
def test_byes_and_forfeits_score_but_move_no_rating_or_strength(umpire):
    division = league_of(umpire, ["Ann", "Bob", "Cy", "Di", "Ed"], format=Format.SWISS)
    drawn(division)
    settle(between(division, "Ann", "Bob"), "Ann", how=How.FORFEIT)
    settle(between(division, "Cy", "Di"), None, lines=[LOSS, LOSS], how=How.FORFEIT)
    assert points_in(division) == {"Ann": 3, "Bob": 0, "Cy": 0, "Di": 0, "Ed": 3}
    sheet = Sheet(division)
    assert (ratings(sheet.games), {row.strength for row in sheet.table}) == ({}, {0})


@pytest.mark.rule("LG-5")
def test_a_late_entry_scores_what_the_season_gives_for_a_missed_round(umpire):
    division = league_of(umpire, ["Ann", "Bob"], format=Format.SWISS)
    drawn(division)
    (late,) = enter(division, ["Cy"])
    assert (late.is_late, points_in(division)["Cy"]) == (True, 0)
    season_update(division.season, by=umpire, scoring=Scoring(missed_round=1))
    assert points_in(division) == {"Cy": 1, "Ann": 0, "Bob": 0}


@pytest.mark.rule("LG-5")
def test_a_drop_out_s_games_count_unless_they_are_all_voided(umpire):
    division = league_of(umpire, ["Ann", "Bob", "Cy", "Di"])
    drawn(division, days_apart=7)
    settle(between(division, "Di", "Ann"), "Di")
    settle(between(division, "Di", "Bob"), "Bob")
    settle(between(division, "Ann", "Bob"), None)
    di = entry_of(division, "Di")
    entry_drop(di, by=umpire)
    assert points_in(division) == {"Bob": 4, "Cy": 3, "Di": 3, "Ann": 1}
    entry_drop(di, by=umpire, void=True)
    assert points_in(division) == {"Bob": 1, "Ann": 1, "Cy": 0}
    assert di.key not in ratings(Sheet(division).games)
    entry_reinstate(di, by=umpire)
    assert points_in(division) == {"Bob": 4, "Di": 3, "Ann": 1, "Cy": 0}


@pytest.mark.rule("LG-5")
def test_a_drop_out_keeps_a_bye_only_if_its_round_has_begun(umpire):
    division = league_of(umpire, ["Ann", "Bob", "Cy"])
    (bye,) = (fixture for fixture in drawn(division, days_apart=7) if fixture.is_bye)
    first = str(bye.seats.get())
    later, third = sorted({"Ann", "Bob", "Cy"} - {first})
    entry_drop(entry_of(division, later), by=umpire)
    assert points_in(division) == {first: 6, later: 0, third: 6}
    entry_reinstate(entry_of(division, later), by=umpire)
    assert points_in(division) == {first: 3, later: 3, third: 3}
    entry_drop(entry_of(division, first), by=umpire)
    assert points_in(division) == {first: 3, later: 6, third: 6}


@pytest.mark.rule("LG-1")
def test_a_list_is_checked_frozen_and_carried_while_it_fits(umpire, owner):
    division = league_of(umpire, [owner, "Bob"], points_limit=100)
    entry, force, first = entry_of(division, owner), imported(owner), division.rounds.get()
    with refused("illegal_list"):
        list_submit(entry, first, by=owner, force=force)
    round_update(first, by=umpire, points_limit=None, ruleset="base-seven")
    with refused("wrong_ruleset"):
        list_submit(entry, first, by=owner, force=force)
    round_update(first, by=umpire, ruleset="dirtside")
    listed = list_submit(entry, first, by=owner, force=force)
    assert list_submit(entry, first, by=owner, force=force) == listed
    force_rename(force, "Second Thoughts")
    force.units.filter(name="Sabre Troop").delete()
    drawn(division)
    with refused("list_locked"):
        list_submit(entry, first, by=owner, force=force)
    kept = list_in_force(entry, division.rounds.get())
    assert (kept.name, len(kept.roster.units)) == ("Iron Guard", 3)
    second = round_plan(division, number=2)
    assert list_in_force(entry, second) is None, "it is over that round's 100 points"
    round_update(second, by=umpire, points_limit=listed.points)
    assert list_in_force(entry, second) == listed


@pytest.mark.fault("The organiser knows too much")
def test_a_list_is_secret_until_its_round_starts_from_a_secretary_who_plays_too(
    umpire, owner, opponent, stranger, client_for, api_for
):
    division = league_of(umpire, [owner, opponent], is_public=True)
    round_ = division.rounds.get()
    listed = list_submit(entry_of(division, owner), round_, by=owner, force=imported(owner))

    def knows(user):
        page, api, own = client_for(user), api_for(user), listed.get_absolute_url()
        answers = [page.get(own), api.get(f"/api/v1{own}"), page.get(round_.get_absolute_url())]
        answers.append(api.get(f"/api/v1/rounds/{round_.uuid}/lists/"))
        (answer,) = {b"Iron Guard" in each.content for each in answers}
        return answer

    assert [knows(user) for user in (owner, umpire, opponent)] == [True, True, False]
    enter(division, [umpire])
    drawn(division, starts_at=timezone.now() + timedelta(days=1))
    assert not knows(umpire)
    with refused("lists_are_secret"):
        season_update(division.season, by=umpire, secret_lists=False)
    round_update(round_, by=umpire, starts_at=timezone.now())
    assert [knows(user) for user in (opponent, stranger)] == [True, False]


def test_closing_waits_for_reports_and_then_locks_everything(umpire, owner):
    division = league_of(umpire, [owner, "Bob"], format=Format.DOUBLE_ROUND_ROBIN)
    (game,), season = drawn(division, days_apart=7), division.season
    result_report(game, by=owner, lines=[DRAW, DRAW])
    with refused("reports_wait"):
        season_close(season, by=umpire, unplayed="forfeit")
    settle(game, owner)
    with refused("games_unplayed"):
        season_close(season, by=umpire)
    season_close(season, by=umpire, unplayed="forfeit")
    for change in (
        lambda: settle(game, "Bob"),
        lambda: enter(division, ["Cy"]),
        lambda: entry_drop(entry_of(division, "Bob"), by=umpire),
        lambda: season_update(season, by=umpire, scoring=Scoring(win=2)),
    ):
        with refused("season_closed"):
            change()
    season_reopen(season, by=umpire, reason="A mistake.")
    settle(game, "Bob")
    assert points_in(division) == {"Bob": 3, "Owner": 0}


@pytest.mark.rule("LG-1")
def test_promotion_and_relegation_lead_into_the_next_season(umpire):
    top = league_of(umpire, ["Ann", "Bob"], relegated=1, points_limit=2000)
    season = top.season
    lower = division_create(season, by=umpire, name="Second", promoted=1)
    cy, di = enter(lower, ["Cy", "Di"])
    settle(drawn(top)[0], "Bob")
    settle(drawn(lower)[0], None)
    assert [(str(move.entry), move.is_tied) for move in moves_of(season)] == [
        ("Bob", False),
        ("Ann", False),
        ("Cy", True),
        ("Di", True),
    ]
    with refused("season_open"):
        season_follow(season, by=umpire, name="Autumn")
    season_close(season, by=umpire)
    with refused("tied_at_the_cut"):
        season_follow(season, by=umpire, name="Autumn")
    for _ in range(2):
        autumn = season_follow(season, by=umpire, name="Autumn", choices={cy: lower, di: top})
    divisions = autumn.divisions.all()
    assert [list(map(str, d.entries.all())) for d in divisions] == [["Bob", "Di"], ["Ann", "Cy"]]
    assert (divisions[0].points_limit, season.league.players.count()) == (2000, 4)
