"""Reinforcements from home: scheduling them, and rolling for them as a turn opens (CA-14)."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID, uuid4

from django.db import transaction

from accounts.models import User
from campaign.designs.models import Design
from campaign.designs.services import designs_freeze
from campaign.forces.locks import checked_name
from campaign.history.models import Bulletin, Heading
from campaign.logistics import phases
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.rear import Rear
from campaign.logistics.recruits import misfit
from campaign.offtable.models import Draft, Passage, Reinforcement
from campaign.offtable.selectors import landing_sites, still_to_land, with_progress
from campaign.theatre.proceedings import Proceedings
from campaign.war.access import campaign_standing
from campaign.war.models import Faction, Turn
from campaign.war.turns import campaign_lock, require_unfinished
from core.errors import RefusedError
from rules.campaign.rolls import Modifier, Roller

LAST_TURN = 1000
MOST_WAITING = 100


@transaction.atomic
def reinforcement_schedule(
    faction: Faction,
    designs: Sequence[Design],
    *,
    from_turn: int,
    by: User,
    name: str = "",
    sector: str = "",
    uuid: UUID | None = None,
) -> Reinforcement:
    """A unit with an element for each of `designs`. A repeated `uuid` schedules nothing more."""
    turn = campaign_lock(faction.campaign)
    require_unfinished(faction.campaign)
    if uuid and (known := Reinforcement.objects.filter(uuid=uuid).first()):
        if (known.faction_id, known.by_id) == (faction.pk, by.pk):
            return known
        raise RefusedError("uuid_taken", "That request has been used. Send it afresh.", status=409)
    name = checked_name(name) if name.strip() else ""
    _check_terms(turn, faction, from_turn, sector, by)
    designs_freeze(set(designs))
    _check_unit(turn, faction, name or "The unit", designs)
    coming = faction.reinforcements.create(
        uuid=uuid or uuid4(), name=name, from_turn=from_turn, sector=sector, by=by
    )
    Draft.objects.bulk_create(
        Draft(reinforcement=coming, design=design, quantity=quantity)
        for design, quantity in Counter(designs).items()
    )
    text = f"{coming} ({coming.make_up}) may come from home, from turn {from_turn}."
    _announce(turn, faction, text, by, "scheduled")
    return coming


@transaction.atomic
def reinforcement_cancel(reinforcement: Reinforcement, *, by: User) -> None:
    faction = reinforcement.faction
    turn = campaign_lock(faction.campaign)
    require_unfinished(faction.campaign)
    now = with_progress(faction.reinforcements.all()).get(pk=reinforcement.pk)
    if vars(now)["landed_in"]:
        raise RefusedError("already_landed", f"{now} has already landed.", status=409)
    if not now.cancelled:
        faction.reinforcements.filter(pk=now.pk).update(cancelled=True)
        _announce(turn, faction, f"{now} ({now.make_up}) is no longer coming.", by, "cancelled")


def arrivals_roll(proceedings: Proceedings) -> None:
    turn = proceedings.turn
    if not turn.rules.scheduled_reinforcements:
        return
    scheduled = Reinforcement.objects.filter(faction__campaign=proceedings.campaign)
    due = still_to_land(scheduled).filter(from_turn__lte=turn.number)
    passages, dice = [], turn.dice()
    for coming in with_progress(due):
        faction, rolled = proceedings.factions[coming.faction.key], not vars(coming)["through"]
        passage = Passage(turn=turn, reinforcement=coming, rolled=rolled, through=True)
        if rolled:
            bonus = turn.rules.reinforcement_easing * (turn.number - coming.from_turn)
            roller = Roller(dice, faction.key, str(coming))
            passage.through = roller.passes(
                "arrival from home", turn.rules.reinforcement_needs, Modifier("the wait", bonus)
            )
            proceedings.record(faction.key, roller.checks)
        if passage.through:
            passage.unit = phases.unit_arrive(
                turn, faction, coming.designs, name=coming.name, sector=coming.sector
            )
        _report(proceedings, faction.key, passage)
        passages.append(passage)
    Passage.objects.bulk_create(passages)


def _report(proceedings: Proceedings, faction: str, passage: Passage) -> None:
    coming, unit = passage.reinforcement, passage.unit
    sector, text = "", f"{coming} ({coming.make_up}) is still on its way from home."
    if unit:
        sector = unit.group.sector
        place = proceedings.campaign.war_map.atlas.name(sector)
        text = f"{unit} ({coming.make_up}) has landed in {place}, and joined {unit.group}."
    elif passage.through:
        text = f"{coming} cannot land yet. It needs a depot or spaceport, with a group to join."
    proceedings.tell(faction, Heading.REINFORCEMENT, text, sector, urgent=passage.through)


def _check_terms(turn: Turn, faction: Faction, from_turn: int, sector: str, by: User) -> None:
    campaign = faction.campaign
    if not campaign.rules.scheduled_reinforcements:
        message = "Reinforcements from home are switched off. Switch them on in the rules."
        raise RefusedError("switched_off", message, status=409)
    if not turn.number < from_turn <= LAST_TURN:
        message = f"Choose a turn from {turn.number + 1}, the next to open, to {LAST_TURN}."
        raise RefusedError("bad_turn", message, "from_turn")
    # Only depots that they may know of, or an umpire who plays could find an enemy's by trying.
    known = campaign_standing(by, campaign).sides & {faction.key}
    if sector and sector not in landing_sites(campaign, known):
        message = f"Choose a spaceport or depot at which {faction} could land."
        raise RefusedError("no_landing_site", message, "sector")
    if still_to_land(faction.reinforcements.all()).count() >= MOST_WAITING:
        message = f"A faction can have {MOST_WAITING} units on their way at most."
        raise RefusedError("too_many", message, status=409)


def _check_unit(turn: Turn, faction: Faction, name: str, designs: Sequence[Design]) -> None:
    if not designs:
        raise RefusedError("no_elements", "Choose a ready-made unit, or one design or more.")
    for design in designs:
        if design.ruleset != faction.campaign.ruleset or not design.legal:
            raise RefusedError("bad_design", f"{design} cannot be built for this war.")
    if why := misfit(Quartermaster(Rear(turn, faction), faction), name, designs):
        raise RefusedError("bad_unit", why)


def _announce(turn: Turn, faction: Faction, text: str, by: User, did: str) -> None:
    """Everyone is told when an umpire who plays has a hand in it (CA-33)."""
    Bulletin.objects.create(turn=turn, faction=faction, heading=Heading.REINFORCEMENT, text=text)
    if turn.campaign.memberships.filter(user=by).exclude(faction=None).exists():
        notice = f"{by}, who also plays, has {did} reinforcements for {faction}."
        Bulletin.objects.create(turn=turn, heading=Heading.UMPIRE, text=notice)
