"""Two private leagues that the umpire runs, in which the war's members play."""

import io
from datetime import timedelta

from django.utils import timezone

from campaign.designs.selectors import design_shipped
from campaign.forces.building import unit_create
from campaign.forces.services import force_create
from leagues.draws import draw_preview, draw_publish, draw_swap
from leagues.fixtures import fixture_schedule
from leagues.games.pacts import PactTerms, pact_propose
from leagues.lists import list_submit
from leagues.past_seasons.services import import_apply, import_start
from leagues.results import result_report
from leagues.seasons import secretary_add
from leagues.signup import claim_link, signup_open
from leagues.standings.feeds import feed_reset
from tests.support.league import between, drawn, enter, entry_of, league_of, lines_for, settle
from tests.warroom.routes.parts.props import BLUE, MEMBERS, TANK, picture


def hand_in(world, round_, force_name, unit_name):
    owner = world.owner
    force = force_create(owner=owner, name=world.plant(force_name, BLUE))
    unit = unit_create(force.groups.get(), design=design_shipped("dirtside", TANK), count=2)
    force.units.filter(pk=unit.pk).update(name=world.plant(unit_name, BLUE), is_command=True)
    return list_submit(entry_of(round_.division, owner), round_, by=owner, force=force)


def bygone_season(league, year):
    sheet = f"date,player,opponent,result\n{year}-03-24,Amber,Basalt,win\n"
    return import_start(league, name=str(year), file=io.BytesIO(sheet.encode()))


def season(world):
    """The owner's game of round 1 waits to be confirmed. Round 2 is drafted, with a secret list."""
    owner, opponent, secretary = world.owner, world.users["opponent"], world.umpire
    name = world.plant("Illuminati", MEMBERS)
    world.division = division = league_of(secretary, [owner], name=name, format="swiss")
    enter(
        division,
        [opponent, world.users["spectator"], *map("Guest {}".format, range(6 * world.size - 3))],
    )
    league = division.season.league
    secretary_add(league, by=secretary, username=world.make_user("deputy").username)

    first = draw_preview(division, by=secretary)
    ours, theirs = entry_of(division, owner), entry_of(division, opponent)
    (game,) = [pair for pair in first.draft_json if ours.seed in pair]
    rival = division.entries.exclude(pk=ours.pk).get(seed__in=game)
    if rival != theirs:
        draw_swap(first, by=secretary, one=rival, other=theirs)
    fixtures = drawn(division)
    fixture = between(division, owner, opponent)
    for other in (each for each in fixtures if each != fixture):
        settle(other, other.seats.all()[0])
    fixture_schedule(
        fixture, by=owner, scheduled_at=timezone.now() + timedelta(days=1), postpone=True
    )
    said = {"comment": world.plant("Kerfuffle", MEMBERS), "photo": picture()}
    result = result_report(fixture, by=opponent, lines=lines_for(fixture, opponent), **said)
    world.draft = draw_preview(division, by=secretary)
    listed = hand_in(world, world.draft, "Praetorians", "Janissaries")

    world.plant(signup_open(division, by=secretary).token, {"umpire"})
    guest = entry_of(division, "Guest 0")
    world.plant(claim_link(guest.player, by=secretary).token, {"umpire"})
    import_apply(applied := bygone_season(league, 2024), by=secretary)
    world.entrusted["standings:feed"] = {name}
    world.names |= {
        "leagues/{slug}": league.slug,
        "secretaries/{uuid}": league.secretaries.last().uuid,
        "seasons/{uuid}": division.season.uuid,
        "divisions/{uuid}": division.uuid,
        "plan/{number}": 3,
        "entries/{uuid}": ours.uuid,
        "challenge/{defender}": theirs.uuid,
        "rounds/{uuid}": world.draft.uuid,
        "force-lists/{uuid}": listed.uuid,
        "fixtures/{uuid}": fixture.uuid,
        "results/{uuid}": result.uuid,
        "calendar/{token}": world.plant(feed_reset(owner).secret, {"owner"}),
        "season-imports/{uuid}": bygone_season(league, 2025).uuid,
        "league-pacts/{uuid}": pact_propose(
            world.war.campaign, division, PactTerms(), by=secretary
        ).uuid,
    }
    proposal = {"division": str(division.uuid), "first_turn": 1}
    world.bodies |= {"games:pacts": proposal, "api:games:pacts": proposal}
    world.bodies["api:leagues:fixtures"] = {"sides": [[str(ours.uuid)], [str(theirs.uuid)]]}
    world.instead |= {"standings:player": ours.player.uuid, "past_seasons:undo": applied.uuid}


def escalation(world):
    """Its first round is published but has not started, so the owner's force is still a secret."""
    players = [world.owner, world.users["opponent"]]
    division = league_of(world.umpire, players, name="Arms Race", escalation=200, points_limit=5000)
    first = draw_preview(division, by=world.umpire)
    hand_in(world, first, "Varangians", "Cataphracts")
    draw_publish(first, by=world.umpire, starts_at=timezone.now() + timedelta(days=7))
    world.escalation, entry = division, entry_of(division, world.owner)
    world.instead |= dict.fromkeys(("games:force", "games:enlist", "games:change"), entry.uuid)
