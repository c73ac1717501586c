"""The map war: its past, its stores, its battles and the umpire's desk."""

from datetime import timedelta

from django.utils import timezone
from msgspec.structs import replace

from accounts import access
from archives.subjects import CampaignSubject
from archives.transfers import export_ask
from battles.club_night.services import plan_propose
from battles.models import Mode, Proposal
from battles.referee.proposals import proposal_make
from battles.replay.sharing import replay_share
from battles.services import battle_choose_way, battle_fight
from campaign.atlas.services import backdrop_set
from campaign.designs.selectors import design_shipped
from campaign.desk.models import LooseEnd
from campaign.desk.players import member_leave
from campaign.forces.chronicle import unit_add_note, unit_describe
from campaign.forces.photos import photo_set
from campaign.forecasts.questions import battle_question
from campaign.forecasts.services import forecast_ask
from campaign.history.models import Roll
from campaign.logistics.haulage import convoy_send
from campaign.logistics.models import Account, PurchaseKind
from campaign.logistics.purchases import Wanted, purchase_make
from campaign.logistics.services import store_set
from campaign.offtable.reinforcements import reinforcement_schedule
from campaign.story.dispatches import dispatch_send
from campaign.theatre.start import war_start
from campaign.war.members import campaign_invite, campaign_join
from jobs.models import Job, Queue, State
from jobs.selectors import jobs_in_scope
from rules.campaign.atlas import Route, Sector
from rules.engine.report import Fate
from rules.engine.setup import Posting
from tests.support.jobs import run_jobs
from tests.support.theatre import VALLEY, MapWar
from tests.support.toy import toy_unit
from tests.warroom.routes.parts.props import BLUE, TANK, picture


def tanks(name):
    return [toy_unit("u", name, TANK, 2)]


def fronts_in(size):
    """Each takes a turn. With the valley's two, that makes three turns for each size."""
    return range(3 * size - 2)


def outskirts(size):
    """The map, and the groups that stand outside the valley: with its five, seven for each size."""
    sectors, routes, groups = [*VALLEY.sectors], [*VALLEY.routes], {}
    for n in fronts_in(size):
        ours, theirs, x, y = f"camp-{n}", f"fort-{n}", 60 + n % 7 * 130, 520 + n // 7 * 40
        sectors += [
            Sector(key=ours, name=f"Camp {n}", at=(x, y), held_by=1),
            Sector(key=theirs, name=f"Fort {n}", at=(x + 60, y), held_by=2),
        ]
        routes += [Route(("west", ours)), Route((ours, theirs)), Route((theirs, "east"))]
        groups[f"Raiders {n}"] = ("blue", ours, tanks(f"Raiders {n}"))
        groups[f"Guards {n}"] = ("red", theirs, tanks(f"Guards {n}"))
    groups |= {
        f"Reserve {n}": ("blue", f"camp-{n}", tanks(f"Reserve {n}")) for n in range(size - 1)
    }
    return replace(VALLEY, sectors=tuple(sectors), routes=tuple(routes)), groups


def founding(world):
    hidden = world.plant("Quixote", BLUE)
    unseen = {"posting": Posting.OFF_TABLE, "munitions": {"HEF": 1}}
    battery = toy_unit("g", world.plant("Basilisk", BLUE), "Medium Artillery Vehicle", 1, **unseen)
    groups = {
        "Lancers": ("blue", "mill", tanks("Lancers")),
        "Dragoons": ("blue", "wood", [*tanks("Dragoons"), battery]),
        hidden: ("blue", "west", tanks(world.plant("Zanzibar", BLUE))),
        "Hussars": ("red", "ford", tanks("Hussars")),
        "Uhlans": ("red", "town", tanks("Uhlans")),
    }
    atlas, outliers = outskirts(world.size)
    players = {"blue": world.owner, "red": world.users["opponent"]}
    seed = world.plant("seed-of-the-war", ())
    war = MapWar(
        world.umpire,
        groups | outliers,
        atlas=atlas,
        most_groups=40,
        turn_limit=40,
        players=players,
        ruleset="dirtside",
        seed=seed,
        start=False,
    )
    backdrop_set(war.campaign, picture())
    unit_describe(war.unit("Basilisk"), leader=world.plant("Nebuchadnezzar", BLUE))
    war_start(war.campaign)
    world.war = war
    campaign_join(war.campaign, world.users["spectator"], None)
    campaign_join(war.campaign, world.users["leaver"], war.blue)
    unit = war.unit("Zanzibar")
    unit_describe(unit, leader=world.plant("Ozymandias", BLUE))
    unit_add_note(unit, world.plant("Jabberwock", BLUE))
    photo_set(unit, picture())
    dispatch_send(war.campaign, world.owner, to="@umpire", text=world.plant("Rosebud", BLUE))
    world.names |= {
        "campaigns/{slug}": war.slug,
        "factions/{key}": "blue",
        "groups/{key}": war.group(hidden).key,
        "units/{uuid}": unit.uuid,
        "elements/{uuid}": unit.establishment[0].uuid,
        "{slug}/forces/{uuid}": unit.force.uuid,
        "submissions/{uuid}": unit.force.uuid,
    }


def past(world):
    war = world.war
    for faction, home in ((war.blue, "west"), (war.red, "east")):
        depot = Account.objects.get(faction=faction, sector=home)
        for store in ("fuel", "rations"):
            store_set(depot, store, 5000, reason="For a long war", by=world.umpire)
    for n in fronts_in(world.size):
        dispatch_send(war.campaign, world.owner, to="@umpire", text=f"We march on Fort {n}.")
        unit_add_note(war.unit("Zanzibar"), f"Still waiting in turn {n + 1}.")
        war.order(f"Raiders {n}", "move", f"fort-{n}")
        war.publish().play("red", elements={f"Raiders {n} 1": {"fate": Fate.DESTROYED}})
    for n in range(5 * world.size - 4):
        campaign_join(war.campaign, world.make_user(f"ally-{n}"), war.blue if n % 2 else None)


def supply(world):
    war, tank = world.war, design_shipped("dirtside", TANK)
    convoy = convoy_send(
        war.blue, origin="west", to_group=war.group("Lancers").key, cargo={"fuel": 1}
    )
    wanted = Wanted(PurchaseKind.UNIT, design=tank.uuid, name=world.plant("Trebizond", BLUE))
    (purchase,) = purchase_make(war.blue, wanted)
    due = reinforcement_schedule(
        war.blue,
        [tank],
        from_turn=war.turn.number + 8,
        by=world.umpire,
        name=world.plant("Valhalla", BLUE),
    )
    world.queries["api:logistics:newcomers"] = f"?design={tank.uuid}"
    world.names |= {
        "convoys/{uuid}": convoy.uuid,
        "purchases/{uuid}": purchase.uuid,
        "reinforcements/{uuid}": due.uuid,
    }


def battles(world):
    war = world.war
    war.order("Lancers", "move", "ford")
    (past,) = war.publish().battles()
    battle_fight(past.battle)
    run_jobs()
    past.battle.refresh_from_db()
    war.order("Dragoons", "move", "town")
    (engagement,) = war.publish().battles()
    world.battle = battle = engagement.battle
    world.plant(battle.seed, ())
    battle_choose_way(battle, Mode.ONLINE)
    standing = access.standing_of(world.owner, battle)
    link = replay_share(past.battle, by=world.owner, standing=standing)
    plan = plan_propose(battle, world.owner, starts_at=timezone.now() + timedelta(days=2))
    draw = proposal_make(battle, Proposal.Kind.DRAW, user=world.users["opponent"])
    forecast = forecast_ask(battle_question(battle, standing), world.owner)
    world.past = past.battle
    world.told_to_the_umpire.add(link.token)  # who may withdraw it; it lends no secrets
    attack = f"?group={war.group('Quixote').key}&sector=mill"
    world.queries |= {"forecasts:attack": attack, "api:forecasts:attack": attack}
    world.names |= {
        "battles/{uuid}": battle.uuid,
        "{slug}/battles/{uuid}": engagement.uuid,
        "desk/battles/{uuid}": past.battle.uuid,
        "umpire/battles/{uuid}": past.battle.uuid,
        "engagements/{uuid}": past.uuid,
        "/{side}": "blue",
        "turns/{number}": 1,
        "turns/{turn}": war.turn.uuid,
        "requests/{proposal}": draw.uuid,
        "club-night/{plan}": plan.uuid,
        "/{link}": link.uuid,
        "replays/{token}": world.plant(link.token, BLUE),
        "forecasts/{uuid}": forecast.uuid,
    }


def desk(world):
    war, turn = world.war, world.war.turn
    member_leave(war.campaign, world.users["leaver"], reason="Moved away", by=world.umpire)
    depot = Account.objects.get(faction=war.blue, sector="west")
    store_set(depot, "spares", 73_519, reason="A gift that the leaver missed", by=world.umpire)
    world.plant("73,519", BLUE)
    world.plant("73519", BLUE)
    departure = war.blue.departures.create(user=world.users["leaver"])
    invitation = campaign_invite(war.campaign, None, by=world.umpire)
    loose = LooseEnd.objects.create(
        turn=turn, faction=war.blue, text=world.plant("Gordian", {"umpire"})
    )
    roll = Roll.objects.create(
        turn=turn, faction=war.blue, subject="Zanzibar", purpose="rest", die=6, score=2, needs=4
    )
    failed = Job.objects.create(
        kind="war.aftermath",
        key="broken",
        payload={"engagement": str(world.past.engagement.uuid)},
        title=world.plant("Catastrophe", {"umpire"}),
        scope=war.campaign.scope,
        queue=Queue.values[0],
        state=State.FAILED,
        due_at=timezone.now(),
        finished_at=timezone.now(),
    )
    world.names |= {
        "invitations/{uuid}": invitation.uuid,
        "invitations/{token}": world.plant(invitation.token, {"umpire"}),
        "jobs/{uuid}": jobs_in_scope(war.campaign.scope).first().uuid,
        "failed-jobs/{uuid}": failed.uuid,
        "rolls/{uuid}": roll.uuid,
        "loose-ends/{uuid}": loose.uuid,
        "departures/{uuid}": departure.uuid,
        "players/{uuid}": war.campaign.memberships.get(user=world.owner).uuid,
    }


def archive(world):
    transfer = export_ask(CampaignSubject(world.war.campaign), by=world.umpire)
    run_jobs(kind=transfer.job.kind)
    world.names["archives/{uuid}"] = transfer.uuid
    seeds = {world.war.campaign.seed, world.battle.seed}
    world.entrusted |= dict.fromkeys(("archives:download", "api:archives:download"), seeds)
