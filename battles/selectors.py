"""Questions about stored battles."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from accounts.models import User
from battles import hooks
from battles.log import steps_of
from battles.models import Battle, Mode, Proposal, Relief, Seat
from core.prepared import Prepared
from jobs.models import Job
from jobs.selectors import jobs_in_scope


def battles_seen_by(user: User) -> QuerySet[Battle]:
    """Newest first, without their large documents."""
    admitted = Q(umpire=user) | Q(seats__user=user)
    for lister in hooks.listers:
        admitted |= lister(user)
    battles = Battle.objects.filter(pk__in=Battle.objects.filter(admitted).values("pk"))
    return battles.defer("setup_json", "report_json").order_by("-pk")


def computer_sides(battle: Battle) -> frozenset[str]:
    if battle.mode == Mode.AUTOMATIC:
        return frozenset(battle.side_names)
    return computer_seats(battle)


def computer_seats(battle: Battle) -> frozenset[str]:
    """The sides that are the computer's, whichever way the battle is fought."""
    return frozenset(_sides_unseated.all(battle=battle.pk))


@Prepared
def _sides_unseated(battle: Battle) -> QuerySet[Seat, str]:
    return Seat.objects.filter(battle=battle, user=None).values_list("side", flat=True)


def reliefs_of(user: User) -> QuerySet[Relief]:
    """For an access resolver: the sides that this user no longer commands, but by a seat."""
    return Relief.objects.filter(Q(user=user) | Q(user=None))


def open_proposals(battle: Battle) -> QuerySet[Proposal]:
    return battle.proposals.filter(state=Proposal.State.OPEN).order_by("pk")


def job_prefix(battle: Battle) -> str:
    return f"battle:{battle.uuid}:"


def jobs_of(battle: Battle) -> QuerySet[Job]:
    return jobs_in_scope(battle.scope).filter(key__startswith=job_prefix(battle))


def milestones_in(battles: Iterable[Battle]) -> Counter[str]:
    """How many events of each milestone, such as "reinforcement roll", these logs hold."""
    return Counter(
        event.milestone
        for battle in battles
        for step in steps_of(battle)
        for event in step.events
        if event.milestone
    )
