"""Who is told what. A faction's news goes to its own players, and to no umpire.

Each key begins with its turn, so that a rollback can find what it has overtaken.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils import timezone

from battles.hooks import Hearer
from battles.models import Battle
from campaign.bulletins.webhook import news_post
from campaign.forces.models import Force
from campaign.history.models import Bulletin, Heading
from campaign.war.models import Campaign, Faction, Membership, Participant, Phase, Turn
from jobs.services import job_enqueue
from notices.models import Kind
from notices.services import (
    Message,
    notices_lapse,
    notices_read,
    notices_withdraw,
    notify,
    notify_each,
)

REMINDER_JOB = "bulletins.remind"
REMINDER_LEADS = (timedelta(hours=24), timedelta(hours=2))
TOO_SOON_TO_REMIND = timedelta(hours=1)

_TITLES = {
    Kind.RULING: "Word from the umpire",
    Kind.BATTLE: "A call to battle",
    Kind.FORCE: "Urgent news of your force",
}


def bulletins_tell(bulletins: Sequence[Bulletin], **signal: Any) -> None:
    """One notice of each kind for each faction, however many lines there are."""
    turn, news = bulletins[0].turn, defaultdict(list)
    for bulletin in bulletins:
        if kind := _kind_of(bulletin):
            news[bulletin.faction_id, kind].append(bulletin)
    if news:
        members = _members(turn.campaign)
        notify_each(
            Message(
                [user for user, own in members if faction in (None, own)],
                kind,
                f"turn:{turn.uuid}:news:{lines[0].uuid}",
                _TITLES[kind],
                "\n".join(line.text for line in lines),
                turn.campaign.get_absolute_url(),
                turn.campaign,
            )
            for (faction, kind), lines in news.items()
        )
    if public := [bulletin.text for bulletin in bulletins if bulletin.faction_id is None]:
        news_post(turn, str(turn), public)


def phase_tell(turn: Turn, news: str = "") -> None:
    """A map war's turn has entered a phase or, as `news` says, had its deadline moved."""
    key, campaign = f"turn:{turn.uuid}:phase:", turn.campaign
    notices_lapse(key)
    reminders_withdraw(turn)
    notices_withdraw(key + turn.phase)
    if turn.phase == Phase.CLOSED:
        title = f"Orders have closed, and turn {turn.number} waits for you to publish it"
        umpires_tell(campaign, key + turn.phase, title)
    if turn.phase not in (Phase.ORDERS, Phase.BATTLES):
        return
    if turn.phase == Phase.ORDERS:
        title, due = f"{turn} is open for orders", turn.orders_due
    else:
        title, due = f"{turn} has been resolved, and its battles can be fought", turn.reports_due
    title = news or title
    _tell_all(campaign, Kind.TURN, key + turn.phase, title, due_at=due)
    news_post(turn, str(turn), [f"{title}."], due)
    reminder_ask(turn)


def rung_tell(turn: Turn) -> None:
    """A linked campaign's turn has opened."""
    rung, campaign = turn.rung, turn.campaign
    assert rung is not None
    line = f"{rung}: {rung.attacker} against {rung.defender}."
    fighting = {rung.attacker_id, rung.defender_id}
    readers = defaultdict(list)
    for user, faction in _members(campaign):
        readers[Kind.BATTLE if faction in fighting else Kind.TURN].append(user)
    titles = {Kind.BATTLE: "You have a battle to fight", Kind.TURN: f"{turn} has opened"}
    key, url = f"turn:{turn.uuid}:rung", campaign.get_absolute_url()
    notify_each(
        Message(users, kind, key, titles[kind], line, url, campaign)
        for kind, users in readers.items()
    )
    news_post(turn, str(turn), [line])


def ending_tell(turn: Turn) -> None:
    campaign = turn.campaign
    notices_lapse(f"turn:{turn.uuid}:phase:")
    reminders_withdraw(turn)
    _tell_all(campaign, Kind.TURN, f"turn:{turn.uuid}:end", "The war is over", body=campaign.ending)


def rollback_tell(turn: Turn, undone: Sequence[Turn], why: str) -> None:
    notices_lapse(*(f"turn:{each.uuid}:" for each in undone))
    for each in undone:
        reminders_withdraw(each)
    if not turn.campaign.has_map:  # A map war says so in its gazette.
        key = f"turn:{turn.uuid}:rollback"
        _tell_all(turn.campaign, Kind.RULING, key, _TITLES[Kind.RULING], body=why)
        news_post(turn, str(turn), [why])


def umpires_tell(campaign: Campaign, key: str, title: str, body: str = "", url: str = "") -> None:
    """The umpire may also play, so the words must be no secret."""
    umpires = campaign.memberships.filter(role=Membership.Role.UMPIRE)
    notify(
        umpires.values_list("user", flat=True),
        kind=Kind.UMPIRE,
        key=key,
        title=title,
        body=body,
        url=url or reverse("desk:turn", args=[campaign.slug]),
        about=campaign,
    )


def removal_tell(member: Membership, why: str) -> None:
    """Every page of the war is about to close to them, so the notice leads nowhere."""
    campaign, faction = member.campaign, member.faction
    notices_read(member.user.notices.filter(url__startswith=campaign.get_absolute_url()))
    notify(
        [member.user],
        kind=Kind.FORCE,
        key=f"member:{member.uuid}:removed",
        title=f"The umpire has relieved you of your command in {faction}"
        if faction
        else "The umpire has removed you as a spectator",
        body=f"{why}\nThis war is now closed to you." if faction else "",
        about=campaign,
    )


def force_tell(force: Force, faction: Faction) -> None:
    """A force has been sent in, taken back, approved or returned."""
    campaign, key = faction.campaign, f"force:{force.uuid}:"
    notices_lapse(key)
    key, url = (
        f"{key}{force.submissions}:{force.status}",
        reverse("forces:muster", args=[campaign.slug]),
    )
    if force.status == Force.Status.SUBMITTED:
        umpires_tell(campaign, key, f"A force of {faction} waits for your approval", url=url)
    elif force.status != Force.Status.DRAFT:
        notify(
            faction.memberships.filter(user=force.owner_id).values_list("user", flat=True),
            kind=Kind.FORCE,
            key=key,
            title=f"The umpire has {force.status} {force}",
            body=force.umpire_note,
            url=url,
            about=campaign,
        )


def reminder_ask(turn: Turn) -> None:
    """Ask for a reminder a day before the deadline or, if that has gone by, two hours before."""
    due = {Phase.ORDERS: turn.orders_due, Phase.BATTLES: turn.reports_due}.get(Phase(turn.phase))
    soonest = timezone.now() + TOO_SOON_TO_REMIND
    if due and (at := next((due - lead for lead in REMINDER_LEADS if due - lead > soonest), None)):
        key = f"remind:{turn.uuid}:{int(due.timestamp())}:{int(at.timestamp())}"
        payload = {"turn": str(turn.uuid), "due": due.isoformat()}
        job_enqueue(REMINDER_JOB, key=key, payload=payload, due_at=at)


def reminders_withdraw(turn: Turn, readers: Iterable[int] | None = None) -> None:
    notices_withdraw(f"turn:{turn.uuid}:reminder", readers)


def battle_audience(battle: Battle) -> Iterator[Hearer]:
    if not battle.scope.startswith("campaign:"):
        return
    part = Participant.objects.filter(engagement__battle=battle, faction=OuterRef("faction"))
    members = Membership.objects.filter(campaign__turns__engagements__battle=battle)
    sided = members.annotate(side=Subquery(part.values("side")[:1]))
    for user, side, role in sided.values_list("user", "side", "role"):
        yield Hearer(user, side or "", role == Membership.Role.UMPIRE)


def _kind_of(bulletin: Bulletin) -> Kind | None:
    """The rest of the news waits in the gazette and the situation reports."""
    if bulletin.heading == Heading.UMPIRE:
        return Kind.RULING
    if bulletin.urgent and bulletin.faction_id:
        return Kind.BATTLE if bulletin.heading == Heading.BATTLE else Kind.FORCE
    return None


def _members(campaign: Campaign) -> list[tuple[int, int | None]]:
    return list(Membership.objects.filter(campaign=campaign).values_list("user", "faction"))


def _tell_all(campaign: Campaign, kind: Kind, key: str, title: str, **more: Any) -> None:
    readers, url = [user for user, _ in _members(campaign)], campaign.get_absolute_url()
    notify(readers, kind=kind, key=key, title=title, url=url, about=campaign, **more)
