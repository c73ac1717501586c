"""Keeping a turn moving: readiness, deadlines, and the umpire's hand on the clock (CA-1)."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import User
from campaign.bulletins.telling import reminder_ask, reminders_withdraw, umpires_tell
from campaign.history.models import Bulletin, Heading
from campaign.theatre.orders import request_decide, requests_of
from campaign.theatre.unplayed import battles_close
from campaign.theatre.work import deadline_of, phase_enter, turn_lock
from campaign.war.models import Campaign, Faction, Membership, Phase, Schedule, Tally, Turn
from campaign.war.schedules import schedule_of
from campaign.war.turns import campaign_lock, require_running
from core.errors import RefusedError

# A deadline that is noticed later than this passed while the site was off.
OUTAGE = timedelta(hours=1)
LONGEST_EXTENSION = timedelta(days=366)
LONGEST_REASON = 250


@transaction.atomic
def faction_ready(turn: Turn, faction: Faction, *, by: User | None, ready: bool = True) -> None:
    """A player speaks for themselves. Anyone else, or nobody, speaks for the whole faction."""
    turn = turn_lock(turn)
    if turn.phase != Phase.ORDERS:
        if not ready:
            raise RefusedError("orders_closed", "Orders have already closed.", status=409)
        return
    user = by if by and faction.memberships.filter(user=by).exists() else None
    if ready:
        turn.readiness.get_or_create(faction=faction, user=user)
        reminders_withdraw(
            turn, [user.pk] if user else faction.memberships.values_list("user", flat=True)
        )
        _close_if_all_ready(turn)
    else:
        rows = turn.readiness.filter(faction=faction)
        (rows.filter(user=user) | rows.filter(user=None) if user else rows).delete()


def awaited_players(turn: Turn) -> list[Membership]:
    """Those who have not said that they are ready. Every member may know."""
    ready = turn.readiness.filter(faction=OuterRef("faction"))
    waiting = players_at_war(turn).exclude(Exists(ready.filter(user=OuterRef("user"))))
    return list(waiting.exclude(Exists(ready.filter(user=None))))


def players_at_war(turn: Turn) -> QuerySet[Membership]:
    """Those whose factions are not out."""
    out = Tally.objects.filter(
        faction=OuterRef("faction"),
        turn__number=turn.number - 1,
        turn__abandoned=False,
        is_out=True,
    )
    players = Membership.objects.filter(campaign=turn.campaign_id, faction__is_computer=False)
    return players.exclude(Exists(out)).select_related("user", "faction")


@transaction.atomic
def turn_publish(turn: Turn) -> None:
    """Close the orders and have them carried out. Asking again changes nothing."""
    if campaign_lock(turn.campaign).pk != turn.pk and not _is_abandoned(turn):
        return
    if turn.campaign.is_finished:
        return
    turn = turn_lock(turn)
    if turn.phase in (Phase.ORDERS, Phase.CLOSED):
        phase_enter(turn, Phase.MOVEMENT)


@transaction.atomic
def turn_advance(turn: Turn, phase: Phase) -> None:
    """End the `phase` that the umpire is looking at. If it has already ended, nothing happens."""
    now = campaign_lock(turn.campaign)
    if now.pk != turn.pk or turn.campaign.is_finished:
        return
    if phase in (Phase.ORDERS, Phase.CLOSED):
        turn_publish(now)
    elif phase == now.phase == Phase.BATTLES:
        battles_close(turn_lock(now))


@transaction.atomic
def turn_extend(turn: Turn, until: datetime | None) -> None:
    """Move the present deadline, or with no time lift it. Orders that had closed open again."""
    turn, now = turn_lock(turn), timezone.now()
    if until and not now < until <= now + LONGEST_EXTENSION:
        raise RefusedError("bad_deadline", "Choose a time to come, within a year.", "until")
    if turn.phase == Phase.UPKEEP:
        raise RefusedError("turn_over", "This turn's battles are already over.", status=409)
    if until == deadline_of(turn) and turn.phase in (Phase.ORDERS, Phase.BATTLES):
        return
    what = "Reports" if turn.is_resolved else "Orders"
    news = f"{what} for turn {turn.number} have {'a new' if until else 'no'} deadline"
    _deadline_move(turn, until, news)
    when = f"are now due {in_words(until, turn.campaign)}" if until else "now have no deadline"
    _announce(turn, f"{what} {when}.", already_told=True)


@transaction.atomic
def war_pause(campaign: Campaign, reason: str = "") -> None:
    """Stop the clock. Orders can still be given and battles fought, and the umpire can advance."""
    turn = campaign_lock(campaign)
    require_running(campaign)
    if not schedule_of(campaign).paused:
        _pause(turn, f"The umpire has paused the war. {reason.strip()[:LONGEST_REASON]}".strip())


@transaction.atomic
def war_resume(campaign: Campaign) -> None:
    """A deadline that has passed, or is about to, gives way to the schedule's next."""
    turn = campaign_lock(campaign)
    require_running(campaign)
    schedule, now = schedule_of(campaign), timezone.now()
    if not schedule.paused:
        return
    Schedule.objects.filter(campaign=campaign).update(paused="")
    text, due, timetable = "The war goes on.", deadline_of(turn), schedule.timetable
    if due and due < now + OUTAGE and turn.phase != Phase.CLOSED:
        what = "Reports" if turn.is_resolved else "Orders"
        due = None
        if timetable:
            due = timetable.reports_due(now) if turn.is_resolved else timetable.orders_due(now)
        _deadline_move(turn, due, f"The war goes on, with {'a new' if due else 'no'} deadline")
        text += f" {what} are due {in_words(due, campaign)}." if due else ""
        _announce(turn, text, already_told=True)
    else:
        _announce(turn, text)
    reminder_ask(turn)
    if turn.phase == Phase.CLOSED and due and due < now:
        _orders_close(turn)
    elif turn.phase == Phase.ORDERS and turn.readiness.exists():
        _close_if_all_ready(turn)


def deadline_keep(turn: Turn, due: datetime) -> str:
    """Act on a deadline whose time has come, or say why not. The caller holds the lock."""
    if deadline_of(turn) != due:
        return "The turn has moved on, or its deadline has."
    if schedule_of(turn.campaign).paused:
        return "The war is paused."
    if timezone.now() - due > OUTAGE and turn.phase != Phase.CLOSED:
        missed = in_words(due, turn.campaign)
        _pause(turn, f"The site was off at the deadline, {missed}. The war waits for the umpire.")
        title = "The site was off at a deadline, and the war waits for you"
        advice = "No turn has been skipped. Resume the war, and everyone gets a new deadline."
        umpires_tell(turn.campaign, f"turn:{turn.uuid}:phase:outage:{due}", title, advice)
    elif turn.is_resolved:
        battles_close(turn)
    else:
        _orders_close(turn)
    return ""


def in_words(moment: datetime, campaign: Campaign) -> str:
    zone = schedule_of(campaign).time_zone
    local = moment.astimezone(ZoneInfo(zone))
    return f"on {local:%A} {local.day} {local:%B} at {local:%H:%M} ({zone.replace('_', ' ')})"


def _close_if_all_ready(turn: Turn) -> None:
    if not schedule_of(turn.campaign).paused and not awaited_players(turn):
        _orders_close(turn)


def _orders_close(turn: Turn) -> None:
    if not schedule_of(turn.campaign).waits_for_umpire:
        phase_enter(turn, Phase.MOVEMENT)
    elif turn.phase == Phase.ORDERS:
        phase_enter(turn, Phase.CLOSED)


def _deadline_move(turn: Turn, until: datetime | None, news: str) -> None:
    if turn.is_resolved:
        turn.reports_due = until
        turn.situation.overdue = False
        turn.situation.save(update_fields=["overdue"])
        phase_enter(turn, Phase.BATTLES, news)
        return
    timetable = schedule_of(turn.campaign).timetable
    turn.orders_due = until
    if until and timetable:
        turn.reports_due = max(turn.reports_due or until, timetable.reports_due(until))
    phase_enter(turn, Phase.ORDERS, news)
    for request in requests_of(turn):
        request_decide(request, accept=True, reason="Orders have opened again.")


def _pause(turn: Turn, why: str) -> None:
    Schedule.objects.update_or_create(campaign=turn.campaign, defaults={"paused": why})
    reminders_withdraw(turn)
    _announce(turn, why)


def _announce(turn: Turn, text: str, *, already_told: bool = False) -> None:
    """A moved deadline has its own notice, in each reader's time zone, and needs no second."""
    save = Bulletin.objects.bulk_create if already_told else Bulletin.objects.publish
    save([Bulletin(turn=turn, heading=Heading.UMPIRE, text=text, urgent=True)])


def _is_abandoned(turn: Turn) -> bool:
    return Turn.objects.filter(pk=turn.pk, abandoned=True).exists()
