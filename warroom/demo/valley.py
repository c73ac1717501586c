"""The map war that `serve --demo` opens on, in its third turn, with something waiting for everyone.

What the story needs comes from a typed report and from groups that have not yet fought. The
battles that the computer fights are off to one side, and may end in any way.
"""

from collections.abc import Callable, Mapping

from django.db import transaction
from msgspec.structs import replace

from battles.models import Mode
from battles.services import battle_choose_way, battle_fight
from campaign.atlas.services import map_save
from campaign.forces.models import Unit
from campaign.logistics.selectors import supply_of
from campaign.logistics.services import stores_buy, unit_set_upkeep
from campaign.story.dispatches import TO_EVERYONE, TO_UMPIRE, dispatch_send
from campaign.theatre.clock import turn_publish
from campaign.theatre.knowledge import war_known_by
from campaign.theatre.orders import orders_give
from campaign.theatre.start import war_start
from campaign.theatre.unplayed import battle_carry
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.models import Campaign, Engagement, Phase, Turn
from campaign.war.rollback import campaign_roll_back
from campaign.war.schedules import SchedulePlan, schedule_set
from campaign.war.turns import current_turn
from jobs.models import State
from jobs.selectors import jobs_in_scope
from jobs.services import job_retry
from jobs.waiting import jobs_wait
from rules.campaign.atlas import Atlas
from rules.campaign.maps.ready_made import ready_made_maps
from rules.campaign.settings import Settings
from rules.campaign.stores import is_munition
from rules.campaign.theatre.orders import HOLD, Order, OrderKind
from rules.registry import DEFAULT_RULESET
from warroom.demo import reports
from warroom.demo.armies import army_muster, force_season, plan_of
from warroom.demo.people import Cast, demo_uuid

SEED = "kestrin"
SMALL_GROUP = 1020  # in points, which keeps the battles short
OURS, RIVALS, COMPUTERS = "halcyon-free-state", "tarn-league", "orsk-combine"
HELD_BY = {"larch-wood": 1, "cold-ridge": 1, "orchard-lane": 2, "hill-301": 3, "high-ford": 3}
STARTS = {
    OURS: ("cold-ridge", "millers-rest", "millers-rest", "millers-rest"),
    COMPUTERS: ("orchard-lane", "redoubt-heath", "port-ansel"),
    RIVALS: ("high-ford", "hill-301", "hill-301", "hill-301"),
}


def _move(*path: str) -> Order:
    return Order(OrderKind.MOVE, path)


# By turn and faction: the orders of its first group, its second, and so on. Any other holds.
_GUNS_ON_THE_HEATH = Order(OrderKind.SUPPORT, target="redoubt-heath")
ORDERS: Mapping[int, Mapping[str, tuple[Order, ...]]] = {
    1: {
        OURS: (HOLD, _move("barley-flats"), _move("kestrin-bridge")),
        COMPUTERS: (_move("low-ferry"), HOLD, _GUNS_ON_THE_HEATH),
        RIVALS: (_move("cold-ridge"), _move("redoubt-heath"), _GUNS_ON_THE_HEATH),
    },
    2: {
        OURS: (
            _move("millers-rest", "westhaven"),
            _move("low-ferry"),
            HOLD,
            _move("cold-ridge", "high-ford"),
        ),
        COMPUTERS: (),
        RIVALS: (HOLD, HOLD, HOLD, _move("kestrin-bridge")),
    },
}
ON_THE_TABLE, ONLINE, DISPUTED = "cold-ridge", "low-ferry", "kestrin-bridge"


def valley_war_install(cast: Cast) -> None:
    campaign = Campaign.objects.filter(uuid=demo_uuid("campaign")).first() or _found(cast)
    if campaign.dispatches.filter(uuid=demo_uuid("last word")).exists():
        return
    for job in jobs_in_scope(campaign.scope).filter(state=State.FAILED):
        job_retry(job)
    for moment, scene in _SCENES.items():
        jobs_wait(campaign.scope)
        campaign.refresh_from_db()
        turn = current_turn(campaign)
        if campaign.is_running and (turn.timeline, turn.number, turn.phase) == moment:
            with transaction.atomic():
                scene(turn, cast)
    jobs_wait(campaign.scope)


@transaction.atomic
def _found(cast: Cast) -> Campaign:
    campaign = campaign_create(
        umpire=cast.umpire,
        name="The Kestrin Valley War",
        factions=[
            FactionPlan("Halcyon Free State"),
            FactionPlan("Orsk Combine", Command.COMPUTER),
            FactionPlan("Tarn League"),
        ],
        ladder=None,
        settings=Settings(),
        points_limit=6000,
        seed=SEED,
        uuid=demo_uuid("campaign"),
    )
    map_save(campaign, _valley())
    ours, computers, rivals = campaign.factions.all()
    for user, faction in ((cast.player, ours), (cast.rival, rivals), (cast.spectator, None)):
        campaign_join(campaign, user, faction)
    (veterans,) = plan_of(DEFAULT_RULESET, 1, SMALL_GROUP)
    small, _, guns = plan_of(DEFAULT_RULESET, 3, SMALL_GROUP)
    large = plan_of(DEFAULT_RULESET, 3)[0]
    plans = {
        ours: [veterans, large, small, small],
        computers: [small, large, guns],
        rivals: [large, large, guns, small],
    }
    for faction, plan in plans.items():
        force_season(army_muster(faction, plan, STARTS[faction.key]), campaign.rules)
    war_start(campaign)
    _set_the_stage(campaign)
    return campaign


def _valley() -> Atlas:
    """The ready-made map, with a third army in the north-east."""
    atlas = ready_made_maps()["kestrin-valley"].atlas
    sectors = (
        replace(sector, held_by=3, home=True, depot=True)
        if sector.key == "tarn-gap"
        else replace(sector, held_by=HELD_BY.get(sector.key, sector.held_by))
        for sector in atlas.sectors
    )
    return replace(atlas, sectors=tuple(sectors))


def _set_the_stage(campaign: Campaign) -> None:
    """One more win is sure to promote the first troop. Its repairs and shells are left undone."""
    first_group = Unit.objects.filter(force__faction__campaign=campaign, group__key=f"{OURS}.g1")
    troop, rules = first_group.earliest("position"), campaign.rules
    troop.experience = rules.regular_threshold + rules.promotion_needs
    troop.save(update_fields=["experience"])
    for unit in first_group:
        unit_set_upkeep(unit, auto_resupply=not unit.munitions, auto_repair=unit != troop)


def _march(turn: Turn, cast: Cast) -> None:
    """The umpire plays the computer's faction until the visitor arrives."""
    commanders = {OURS: cast.player, RIVALS: cast.rival, COMPUTERS: cast.umpire}
    for faction in turn.campaign.factions.all():
        listed = enumerate(ORDERS[turn.number][faction.key], 1)
        scripted = {f"{faction.key}.g{number}": order for number, order in listed}
        groups = war_known_by(faction, turn).board.groups
        orders = {key: scripted.get(key, HOLD) for key in groups}
        orders_give(turn, faction, orders, by=commanders[faction.key])
    turn_publish(turn)


def _first_battles(turn: Turn, cast: Cast) -> None:
    for engagement in _waiting(turn).values():
        if engagement.sector == ON_THE_TABLE:
            reports.victory_agree(engagement.battle, cast.player, cast.rival)
        else:
            battle_fight(engagement.battle)


def _second_battles(turn: Turn, cast: Cast) -> None:
    ours = turn.campaign.factions.get(key=OURS)
    for needs in supply_of(ours).units:
        for store, short in needs.lacking.items():
            if is_munition(store) and not needs.unit.auto_resupply:
                stores_buy(ours, store=store, quantity=short, by=cast.player)
    for engagement in _waiting(turn).values():
        if engagement.sector in (ONLINE, DISPUTED):
            battle_carry(engagement)
        else:
            battle_fight(engagement.battle)


def _publish_too_soon(turn: Turn, cast: Cast) -> None:
    """The rival's order comes late, and the umpire takes the turn back before anything moves."""
    rivals = turn.campaign.factions.get(key=RIVALS)
    board = war_known_by(rivals, turn).board
    turn_publish(turn)
    for scouts in [group for group in board.fielded if not group.locked][:1]:
        order = Order(OrderKind.RECON, target=next(iter(board.atlas.exits(scouts.sector))))
        orders_give(turn, rivals, {scouts.key: order}, by=cast.rival)
    schedule_set(turn.campaign, SchedulePlan())
    campaign_roll_back(turn, reason="I published before anyone had given orders.", by=cast.umpire)


def _leave_things_waiting(turn: Turn, cast: Cast) -> None:
    campaign, waiting = turn.campaign, _waiting(turn)
    battle_choose_way(waiting[ONLINE].battle, Mode.ONLINE)
    reports.victory_dispute(waiting[DISPUTED].battle, cast.rival, cast.player)
    dispatches = (
        (cast.umpire, TO_EVERYONE, "Two battles are carried over. Please finish them this week."),
        (cast.rival, TO_UMPIRE, "My order was late by a minute. Will you let it stand?"),
    )
    for author, to, text in dispatches:
        dispatch_send(campaign, author, to=to, text=text)
    truce = "Orsk gains by every shot that we trade. Leave us the bridge, and the ferry is yours."
    dispatch_send(campaign, cast.rival, to=OURS, text=truce, uuid=demo_uuid("last word"))


def _waiting(turn: Turn) -> dict[str, Engagement]:
    return {each.sector: each for each in turn.engagements.all() if each.battle.is_live}


# By timeline, turn and phase.
_SCENES: dict[tuple[int, int, str], Callable[[Turn, Cast], None]] = {
    (1, 1, Phase.ORDERS): _march,
    (1, 1, Phase.BATTLES): _first_battles,
    (1, 2, Phase.ORDERS): _march,
    (1, 2, Phase.BATTLES): _second_battles,
    (1, 3, Phase.ORDERS): _publish_too_soon,
    (2, 3, Phase.ORDERS): _leave_things_waiting,
}
