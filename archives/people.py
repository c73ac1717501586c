"""The people in an archive. Each arrives as a stand-in, until someone accepts their seat."""

import re
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from accounts.invitations import invitation_create, invitation_revoke, invitations_open
from accounts.models import Invitation, User
from archives.contents import PEOPLE
from archives.inspection import Arrival
from archives.library import free_name
from archives.models import StandIn
from archives.package import damaged
from archives.subjects import Subject, subject_of
from archives.upgrades import Row
from campaign.designs.models import Design
from campaign.designs.selectors import marks_of
from campaign.designs.services import lock_library
from core.errors import RefusedError

PURPOSE = "seat"
MOST_PEOPLE = 5000


@dataclass(frozen=True)
class Vacancy:
    stand_in: StandIn
    seat: str
    invitation: Invitation | None

    def link(self, site: str) -> str | None:
        return site.rstrip("/") + self.invitation.get_absolute_url() if self.invitation else None


def people_settle(
    arrival: Arrival, keeper: User | None, match_names: bool
) -> tuple[list[int], list[User]]:
    """Each person's key here, and the accounts that were matched by name."""
    rows = arrival.tables[PEOPLE.label]
    if len(rows) > MOST_PEOPLE:
        raise damaged(f"it names over {MOST_PEOPLE:,} people")
    scope = arrival.kind.scope_for(arrival.root["uuid"])
    users = {arrival.kind.keeper_in(arrival.tables): keeper} if keeper else {}
    accounts, matched = User.objects.filter(is_active=True, stand_in=None), []
    for row in rows:
        if row["id"] in users:
            continue
        user = accounts.filter(username__iexact=row["username"]).first() if match_names else None
        if user and user not in users.values():
            matched.append(user)
        else:
            user = _stand_in_create(row, scope)
        users[row["id"]] = user
    return [users[row["id"]].pk for row in rows], matched


def _stand_in_create(row: Row, scope: str) -> User:
    """It leaves the real user name free, for that person to sign up with."""
    stem = re.sub(r"[^\w.@+-]", "", row["username"])[:25] + ".imported"
    alike = User.objects.filter(username__istartswith=stem).values_list("username", flat=True)
    taken = {name.lower() for name in alike}
    names = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    user = User.objects.create_user(
        next(name for name in names if name.lower() not in taken),
        display_name=row["display_name"] or row["username"],
    )
    StandIn.objects.create(user=user, scope=scope, username=row["username"])
    return user


def vacancies_in(subject: Subject[Any]) -> list[Vacancy]:
    """The seats that stand-ins still hold."""
    seats = subject.seats()
    stand_ins = StandIn.objects.filter(scope=subject.scope).select_related("user")
    waiting = [each for each in stand_ins if each.user_id in seats and _is_unclaimed(each)]
    links = invitations_open(PURPOSE, *(str(each.uuid) for each in waiting))
    by_target = {link.target: link for link in links}
    return [Vacancy(each, seats[each.user_id], by_target.get(str(each.uuid))) for each in waiting]


@transaction.atomic
def seats_offer(subject: Subject[Any], *, by: User | None, afresh: bool = False) -> list[Vacancy]:
    """Give each vacancy a link, if it has none. The operator's come from the stand-in itself."""
    subject.lock()
    for vacancy in vacancies_in(subject):
        if afresh and vacancy.invitation:
            invitation_revoke(vacancy.invitation)
        if afresh or vacancy.invitation is None:
            invitation_create(
                purpose=PURPOSE,
                target=str(vacancy.stand_in.uuid),
                created_by=by or vacancy.stand_in.user,
                details={"seat": f"{vacancy.seat}, in the place of {vacancy.stand_in}"},
            )
    return vacancies_in(subject)


def describe(invitation: Invitation) -> str:
    return str(invitation.details["seat"])


def accept(invitation: Invitation, user: User) -> str:
    """All that the stand-in did and owns becomes this user's, and the stand-in goes."""
    stand_in = StandIn.objects.select_for_update().filter(uuid=invitation.target).first()
    subject = subject_of(stand_in.scope) if stand_in else None
    if not (stand_in and subject and _is_unclaimed(stand_in)):
        raise RefusedError("seat_taken", "Someone has already taken this seat.", status=410)
    subject.lock()
    if stand_in.user_id not in subject.seats():
        raise RefusedError("seat_taken", "This seat has been given up.", status=410)
    message = f"You already have a part in {subject}. Send this link to {stand_in}."
    refusal = RefusedError("already_seated", message, status=409)
    if not subject.make_room(user):
        raise refusal
    try:
        with transaction.atomic():
            _hand_over(subject, stand_in.user, user)
    except IntegrityError:
        raise refusal from None
    return str(subject.row.get_absolute_url())


def _is_unclaimed(stand_in: StandIn) -> bool:
    """The operator may instead have given its account a password."""
    return not stand_in.user.has_usable_password()


def _hand_over(subject: Subject[Any], absent: User, user: User) -> None:
    lock_library(user)
    for design in Design.objects.filter(owner=absent, successor=None):
        name = free_name(design, Design.objects.filter(owner=user))
        marks_of(design).update(owner=user, name=name)
    for table in subject.own_tables:
        for column, target in table.links.items():
            if target == PEOPLE.label:
                theirs = subject.rows_of(table).filter(**{column: absent}).values("pk")
                table.everything.filter(pk__in=theirs).update(**{column: user})
    Invitation.objects.filter(created_by=absent).update(created_by=user)
    try:
        with transaction.atomic():
            absent.delete()
    except ProtectedError:  # somebody has named it in another war, which is not this user's
        StandIn.objects.filter(user=absent).delete()
