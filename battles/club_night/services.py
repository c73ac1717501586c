"""Proposing and agreeing a club night. The last side to agree fits the battle to the table."""

from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from accounts import access
from accounts.models import User
from battles.access import takes_part
from battles.club_night.fitting import fitted
from battles.club_night.models import FOOT, USUAL_DEPTH, USUAL_WIDTH, Ground, Plan
from battles.models import Battle, Mode, as_json
from battles.selectors import computer_seats
from battles.services import battle_lock, battle_refit, require_live
from core.errors import RefusedError
from rules.engine.setup import Scenario

SHORTEST_SIDE, LONGEST_SIDE = 2 * FOOT, 40 * FOOT
FURTHEST_AHEAD = timedelta(days=730)
GRACE = timedelta(hours=12)  # for those who are at the club already


def is_for_people(battle: Battle) -> bool:
    return battle.is_live and (battle.mode != Mode.AUTOMATIC or battle.awaits_way)


def takes_a_table(battle: Battle) -> bool:
    return battle.mode != Mode.ONLINE and not battle.begun


def standing_plans(battle: Battle) -> dict[str, Plan]:
    """By their state."""
    plans = battle.plans.exclude(state=Plan.State.SUPERSEDED).select_related("proposer")
    return {plan.state: plan for plan in plans}


@transaction.atomic
def plan_propose(
    battle: Battle,
    user: User,
    *,
    starts_at: datetime,
    place: str = "",
    width: int | None = None,
    depth: int | None = None,
) -> Plan:
    """Sizes are in inches. Proposing just what the other side has proposed agrees to it."""
    sides = _sides_of(battle, user)
    _check_time(starts_at)
    plans = standing_plans(battle)
    width, depth = _table(battle, plans.get(Plan.State.AGREED), width, depth)
    terms = {"starts_at": starts_at, "place": place.strip(), "width": width, "depth": depth}
    latest = plans.get(Plan.State.PROPOSED) or plans.get(Plan.State.AGREED)
    if latest and all(getattr(latest, name) == value for name, value in terms.items()):
        return _agree(battle, latest, sides)
    battle.plans.filter(state=Plan.State.PROPOSED).update(state=Plan.State.SUPERSEDED)
    people = sorted(battle.side_names.keys() - computer_seats(battle))
    return _agree(battle, battle.plans.create(proposer=user, awaited=people, **terms), sides)


@transaction.atomic
def plan_agree(battle: Battle, user: User, plan: UUID) -> Plan:
    """It names the plan that was seen, so nobody agrees to one that has since replaced it."""
    sides = _sides_of(battle, user)
    found = battle.plans.filter(uuid=plan).exclude(state=Plan.State.SUPERSEDED).first()
    if found is None:
        message = "That plan has been replaced. Look at the new one."
        raise RefusedError("stale", message, status=409)
    if not sides:
        raise PermissionDenied("It is for the players to agree when they play.")
    return _agree(battle, found, sides)


def _sides_of(battle: Battle, user: User) -> frozenset[str]:
    standing = access.require(user, battle)
    if not takes_part(standing):
        raise PermissionDenied("Only the umpire or a player of this battle may arrange it.")
    battle_lock(battle)
    require_live(battle)
    if not is_for_people(battle):
        raise RefusedError("automatic", "The computer is fighting this battle.", status=409)
    return standing.commands


def _check_time(starts_at: datetime) -> None:
    if starts_at < timezone.now() - GRACE:
        raise RefusedError("past", "That time has passed. Choose a later one.", "starts_at")
    if starts_at > timezone.now() + FURTHEST_AHEAD:
        raise RefusedError("too_far", "Choose a time in the next two years.", "starts_at")


def _table(
    battle: Battle, agreed: Plan | None, width: int | None, depth: int | None
) -> tuple[int | None, int | None]:
    was = (agreed.width, agreed.depth) if agreed else (None, None)
    if not takes_a_table(battle):
        if (width, depth) not in (was, (None, None)):
            why = "Play has begun" if battle.begun else "This battle is fought online"
            raise RefusedError("table_fixed", f"{why}, so its table stays as it is.", "width")
        return was
    sizes = {
        "width": (was[0] or USUAL_WIDTH) if width is None else width,
        "depth": (was[1] or USUAL_DEPTH) if depth is None else depth,
    }
    for name, inches in sizes.items():
        if not SHORTEST_SIDE <= inches <= LONGEST_SIDE:
            limits = f"{SHORTEST_SIDE // FOOT} to {LONGEST_SIDE // FOOT} feet"
            raise RefusedError("bad_table", f"Each side of a table is from {limits}.", name)
    return max(sizes.values()), min(sizes.values())


def _agree(battle: Battle, plan: Plan, sides: frozenset[str]) -> Plan:
    if plan.state != Plan.State.PROPOSED:
        return plan
    plan.awaited = sorted({*plan.awaited} - sides)
    if not plan.awaited:
        agreed = battle.plans.filter(state=Plan.State.AGREED)
        if not takes_a_table(battle):
            # Play may have begun since it was proposed. The date can still be agreed.
            plan.width, plan.depth = agreed.values_list("width", "depth").first() or (None, None)
        elif plan.width and plan.depth:
            _fit(battle, plan.width, plan.depth)
        agreed.update(state=Plan.State.SUPERSEDED)
        plan.state = Plan.State.AGREED
    plan.save()
    return plan


def _fit(battle: Battle, width: int, depth: int) -> None:
    setup, inches = battle.setup, battle.rules.clerk.inches
    ground = Ground.objects.filter(battle=battle).first() or Ground(battle=battle)
    if not ground.fitted_json or _scenario(ground.fitted_json) != setup.scenario:
        ground.original_json = as_json(setup.scenario)
    scenario = fitted(_scenario(ground.original_json), width / inches, depth / inches)
    battle_refit(battle, msgspec.structs.replace(setup, scenario=scenario))
    ground.fitted_json = as_json(scenario)
    ground.save()


def _scenario(text: str) -> Scenario:
    return msgspec.json.decode(text, type=Scenario)
