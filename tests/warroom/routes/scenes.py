"""The pages that a site with one of everything does not show: each needs things to stand otherwise.

A scene sets its stage, and sends the tour to each page by its route's name.
"""

import pytest
from django.contrib.auth.tokens import default_token_generator as tokens
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client, override_settings
from django.utils import timezone

from accounts.throttle import TRIES_IN_ONE_PLACE
from archives.subjects import CampaignSubject
from archives.transfers import export_ask
from battles.tableside.services import phone_offer
from campaign.designs.selectors import design_shipped
from campaign.forces.approval import force_submit
from campaign.forces.building import unit_create
from campaign.forces.services import force_create
from campaign.one_offs.services import BROUGHT, Player, SidePlan, one_off_create
from campaign.scenarios.selectors import entry_seen
from campaign.setup.services import map_war_create
from campaign.war.founding import FactionPlan
from campaign.war.members import campaign_join
from campaign.war.services import campaign_start
from jobs.models import Job, State
from tests.support.jobs import run_jobs
from tests.support.league_games import Duel
from tests.support.theatre import MapWar
from tests.support.war import HARD_FIGHT, War
from tests.warroom.routes.parts.props import TANK


def setting_up(tour, umpire, owner, opponent):
    factions = [FactionPlan(name) for name in ("Northern League", "Free Cantons")]
    campaign = map_war_create(umpire=umpire, name="Winter War", factions=factions)
    slug, (north, cantons) = campaign.slug, campaign.factions.all()
    for step in ("factions", "map", "victory", "schedule"):
        tour.visit(f"setup:{step}", umpire, slug)
    tour.visit("war:invitations", umpire, slug)
    for user, faction in ((owner, north), (opponent, cantons)):
        campaign_join(campaign, user, faction)
    tour.visit("forces:muster", owner, slug, state="unarmed")
    for user, faction in ((opponent, cantons), (owner, north)):
        force = force_create(owner=user, name=f"{faction} Guard", faction=faction)
        unit = unit_create(force.groups.get(), design=design_shipped("dirtside", TANK), count=3)
        force.units.update(is_command=True)
        if user == owner:
            tour.visit("forces:force", owner, force.uuid)
            tour.visit("forces:edit_unit", owner, unit.uuid)
        force_submit(force)
    tour.visit("forces:muster", umpire, slug, state="submitted")
    tour.visit("war:campaign", umpire, slug, state="umpire")
    tour.visit("war:campaign", owner, slug, state="player")


def linked(tour, umpire, owner, opponent):
    war = War(umpire, owner, opponent, start=False)
    tour.visit("war:campaign", umpire, war.slug, state="mustering")
    tour.visit("war:ladder", umpire, war.slug)
    tour.visit("forces:muster", umpire, war.slug)
    campaign_start(war.campaign)
    war.play(**HARD_FIGHT)
    tour.visit("war:campaign", umpire, war.slug, state="umpire")
    tour.visit("war:campaign", owner, war.slug, state="player")
    tour.visit("desk:turn", umpire, war.slug)
    for name in ("forces:roster", "logistics:supply", "story:report"):
        tour.visit(name, owner, war.slug, "blue")


def looking_ahead(tour, umpire, owner, opponent):
    war = MapWar(umpire, players={"blue": owner, "red": opponent})
    war.order("Lancers", "move", "mill")
    tour.visit("desk:preview", umpire, war.slug, war.turn.uuid, post={})


def archiving(tour, umpire, owner, opponent):
    war = War(umpire, owner, opponent)
    export = export_ask(CampaignSubject(war.campaign), by=umpire)
    tour.visit("archives:campaign", umpire, war.slug, state="waiting")
    run_jobs(kind=export.job.kind)
    archive = tour.client_of(umpire).get(tour.address("archives:download", export.uuid))
    sent = {"file": SimpleUploadedFile("war.zip", archive.getvalue()), "as_copy": "on"}
    progress = tour.client_of(umpire).post(tour.address("archives:import"), sent).url
    tour.open("archives:transfer", progress, umpire, state="waiting")
    reason = "The file is damaged."
    waiting = Job.objects.filter(state=State.WAITING)
    waiting.update(state=State.FAILED, finished_at=timezone.now(), reason=reason)
    tour.open("archives:transfer", progress, umpire, state="failed")


def league_game(tour, umpire, owner, opponent):
    duel = Duel(umpire, owner, opponent)
    fixture = duel.fixture()
    tour.visit("leagues:fixture", owner, fixture.uuid, state="unplayed")
    tour.visit("leagues:report", owner, fixture.uuid)
    battle = duel.open("table-side")
    tour.visit("leagues:fixture", owner, fixture.uuid, state="fighting")
    tour.visit("battles:detail", owner, battle.uuid)
    phone_offer(battle, owner)
    tour.visit("tableside:consent", owner, battle.uuid)


def libraries(tour, umpire, owner, opponent):
    designs = [design_shipped("dirtside", name) for name in (TANK, "Scout Car", "Heavy Hover Tank")]
    tour.visit("designs:compare", owner, query={"design": [each.uuid for each in designs]})
    tour.visit("scenarios:create", owner, query={"from": "convoy"}, state="copy")
    tour.visit("scenarios:create", owner, query={"as": "text"}, state="text")
    tour.visit("scenarios:create", owner, post={"text": "title = 3"}, state="faulty")
    entry = entry_seen(owner, "border-raid")
    ours, theirs = (side.key for side in entry.setup.sides)
    sides = {ours: SidePlan(Player.ME), theirs: SidePlan(Player.INVITED, BROUGHT)}
    tour.visit("one_offs:muster", owner, one_off_create(entry, umpire=owner, sides=sides).uuid)


def signing_in(tour, umpire, owner, opponent):
    tour.visit("accounts:sign_in", None)
    tour.visit("accounts:sign_up", None)
    link = tour.address("accounts:password_link", owner.uuid, tokens.make_token(owner))
    tour.open("accounts:password_link", tour.visitor.get(link).url)


def errors(tour, umpire, owner, opponent):
    war = War(umpire, owner, opponent)
    tour.open("400", "/designs/?" + "q&" * 100_000, owner, status=400)
    tour.open("403", tour.address("desk:turn", war.slug), owner, status=403)
    tour.open("404", "/campaigns/nowhere/", owner, status=404)
    tour.open("409", tour.address("war:ladder", MapWar(umpire).slug), umpire, status=409)
    tour.show("csrf", Client(enforce_csrf_checks=True).post("/sign-in/"), status=403)
    guess = {"username": owner.username, "password": "wrong"}
    for _ in range(TRIES_IN_ONE_PLACE):
        tour.visitor.post("/sign-in/", guess)
    tour.open("too many tries", "/sign-in/", post=guess)
    with override_settings(API_RATE=0):
        tour.open("429", tour.address("api:docs"), owner, status=429)
    client = tour.client_of(owner)
    client.raise_request_exception = False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("campaign.scenarios.selectors.built_in_entries", lambda: 1 / 0)
        tour.show("500", client.get("/scenarios/"), status=500)


# Each scene, and the routes that no other part of the tour can open.
SCENES = {
    setting_up: ("setup:factions", "setup:map", "setup:victory", "forces:edit_unit"),
    linked: ("war:ladder",),
    looking_ahead: ("desk:preview",),
    archiving: ("archives:transfer",),
    league_game: ("leagues:report", "tableside:consent"),
    libraries: ("designs:compare", "one_offs:muster"),
    signing_in: ("accounts:sign_in", "accounts:sign_up", "accounts:password_link"),
    errors: (),
}
