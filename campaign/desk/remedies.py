"""What the umpire can do about a turn that is held up. Callers check that it is the umpire."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import models, transaction

from accounts.access import Standing
from accounts.models import User
from battles.services import battle_fight, battle_finish
from campaign.desk.rulings import late_orders_record, own_report_uphold
from campaign.theatre import clock, unplayed
from campaign.theatre.fighting import clash_report_as_one
from campaign.theatre.orders import raid_play_as_battle, request_decide, requests_of
from campaign.theatre.rosters import groups_on_map
from campaign.war.models import Engagement, Phase, Turn
from campaign.war.services import campaign_fight
from campaign.war.turns import campaign_lock, require_running
from core.errors import RefusedError
from jobs.selectors import jobs_in_scope
from jobs.services import job_retry
from rules.campaign.theatre.forfeits import unfought_report


class Action(models.TextChoices):
    PUBLISH = "publish"
    CLOSE_BATTLES = "close-battles"
    EXTEND = "extend"
    PAUSE = "pause"
    RESUME = "resume"
    ACCEPT = "accept"
    REFUSE = "refuse"
    PLAY_RAID = "play-raid"
    ROLL_RAID = "roll-raid"
    FIGHT = "fight"
    CARRY = "carry"
    FORFEIT = "forfeit"
    AS_ONE = "as-one"
    UPHOLD_OWN = "uphold-own"
    RETRY = "retry"


@dataclass(frozen=True)
class Deed:
    turn: Turn  # the one that the umpire was looking at
    standing: Standing
    by: User
    action: str
    target: str = ""
    sides: Sequence[str] = ()
    until: datetime | None = None
    reason: str = ""


def remedy_apply(deed: Deed) -> str:
    """Gives a sentence for the umpire. Doing it again changes nothing."""
    return _REMEDIES[Action(deed.action)](deed)


def _publish(deed: Deed) -> str:
    clock.turn_publish(deed.turn)
    return f"{deed.turn} is published."


def _close_battles(deed: Deed) -> str:
    clock.turn_advance(deed.turn, Phase.BATTLES)
    return f"Time is up for the battles of turn {deed.turn.number}."


@transaction.atomic
def _extend(deed: Deed) -> str:
    """Opening the orders again accepts the late ones."""
    campaign_lock(deed.turn.campaign)
    waiting = list(requests_of(deed.turn))
    clock.turn_extend(deed.turn, deed.until)
    if waiting and not requests_of(deed.turn).exists():
        reason = "The deadline was extended."
        late_orders_record(deed.turn, waiting, accepted=True, reason=reason, by=deed.by)
    return "The deadline has been moved." if deed.until else "The deadline has been lifted."


def _pause(deed: Deed) -> str:
    if not deed.turn.campaign.has_map:
        raise RefusedError("no_map", "A linked campaign has no clock to stop.", status=409)
    clock.war_pause(deed.turn.campaign, deed.reason)
    return "The clock is stopped."


def _resume(deed: Deed) -> str:
    clock.war_resume(deed.turn.campaign)
    return "The war goes on."


@transaction.atomic
def _decide(deed: Deed) -> str:
    """The target is one request, or a faction for all of its own."""
    accept = deed.action == Action.ACCEPT
    campaign_lock(deed.turn.campaign)
    requests = [
        request
        for request in requests_of(deed.turn)
        if (faction := request.group.force.faction)
        and deed.target in (str(request.uuid), faction.key)
    ]
    if not requests:
        return "That late order has already been answered or withdrawn."
    for request in requests:
        request_decide(request, accept=accept, reason=deed.reason)
    late_orders_record(deed.turn, requests, accepted=accept, reason=deed.reason, by=deed.by)
    return f"The late order is {'accepted' if accept else 'refused'}."


def _raid(deed: Deed) -> str:
    """An umpire who plays learns of enemy raids only from a preview, which closes the orders."""
    turn, played = deed.turn, deed.action == Action.PLAY_RAID
    groups = groups_on_map(turn.campaign).filter(key=deed.target)
    if not (turn.revealed and turn.phase == Phase.CLOSED):
        groups = groups.filter(force__faction__key__in=deed.standing.sides)
    if not groups.exists():
        raise _unknown("group")
    raid_play_as_battle(turn, deed.target, played=played)
    return "If it meets an escort, the raid will be a battle." if played else "Dice will decide."


def _fight(deed: Deed) -> str:
    campaign = deed.turn.campaign
    if deed.target:
        battle = _engagement(deed).battle
        battle_fight(battle)
    else:
        battle = campaign_fight(campaign, deed.turn.uuid)
    return f"The computer is fighting {battle}."


def _carry(deed: Deed) -> str:
    unplayed.battle_carry(engagement := _engagement(deed))
    return f"The {engagement} is carried to the next turn."


def _forfeit(deed: Deed) -> str:
    engagement = _engagement(deed)
    forfeit = unplayed.battle_forfeit if deed.turn.campaign.has_map else _forfeit_linked
    forfeit(engagement, deed.sides)
    return f"{engagement} is forfeited."


@transaction.atomic
def _forfeit_linked(engagement: Engagement, sides: Sequence[str]) -> None:
    campaign, battle = engagement.turn.campaign, engagement.battle
    campaign_lock(campaign)
    require_running(campaign)
    if len(sides) != 1 or sides[0] not in battle.side_names:
        raise RefusedError("bad_forfeit", "Name the one side that forfeits.", "sides")
    engagement.participants.filter(side=sides[0]).update(forfeited=True)
    winner = next(side for side in battle.side_names if side != sides[0])
    reason = f"{battle.side_names[sides[0]]} forfeited {engagement}."
    battle_finish(battle, unfought_report(battle.setup, winner, reason))


def _as_one(deed: Deed) -> str:
    return f"All sides now meet in the {clash_report_as_one(_engagement(deed))}, on paper."


def _uphold_own(deed: Deed) -> str:
    own_report_uphold(_engagement(deed), reason=deed.reason, by=deed.by)
    return "Your report stands, and every member is told why."


def _retry(deed: Deed) -> str:
    jobs = jobs_in_scope(deed.turn.campaign.scope)
    job = jobs.filter(uuid=deed.target).first() if _is_uuid(deed.target) else None
    if job is None:
        raise _unknown("job")
    job_retry(job)
    return "Trying again."


def _engagement(deed: Deed) -> Engagement:
    engagements = Engagement.objects.filter(turn__campaign=deed.turn.campaign)
    found = engagements.filter(uuid=deed.target).first() if _is_uuid(deed.target) else None
    if found is None:
        raise _unknown("battle")
    return found


def _is_uuid(text: str) -> bool:
    try:
        UUID(text)
    except ValueError:
        return False
    return True


def _unknown(what: str) -> RefusedError:
    return RefusedError("not_found", f"This war has no such {what}.", "target", status=404)


_REMEDIES: dict[Action, Callable[[Deed], str]] = {
    Action.PUBLISH: _publish,
    Action.CLOSE_BATTLES: _close_battles,
    Action.EXTEND: _extend,
    Action.PAUSE: _pause,
    Action.RESUME: _resume,
    Action.ACCEPT: _decide,
    Action.REFUSE: _decide,
    Action.PLAY_RAID: _raid,
    Action.ROLL_RAID: _raid,
    Action.FIGHT: _fight,
    Action.CARRY: _carry,
    Action.FORFEIT: _forfeit,
    Action.AS_ONE: _as_one,
    Action.UPHOLD_OWN: _uphold_own,
    Action.RETRY: _retry,
}
