from collections import defaultdict

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import Http404

from accounts import access
from accounts.access import STRANGER, Role, Standing
from accounts.models import Invitation

RED, BOTH = frozenset({"red"}), frozenset({"red", "blue"})


@pytest.fixture
def subject(monkeypatch, invite):
    """Any model will do as the thing that is guarded."""
    standings = {
        "umpire": Standing(Role.UMPIRE, sides=BOTH),
        "owner": Standing(Role.PLAYER, sides=RED, commands=RED),
        "spectator": Standing(Role.SPECTATOR),
    }
    monkeypatch.setattr(access, "_resolvers", defaultdict(list))
    access.register(Invitation, lambda user, _: standings.get(user.username, STRANGER))
    return invite()


def test_a_hidden_row_and_a_missing_one_are_both_not_found(subject, stranger, owner):
    rows = Invitation.objects.all()
    assert access.find(owner, rows, uuid=subject.uuid)[0] == subject
    for viewer, pk in [(stranger, subject.pk), (AnonymousUser(), subject.pk), (owner, 0)]:
        with pytest.raises(Http404):
            access.find(viewer, rows, pk=pk)


def test_another_sides_secrets_are_not_found(subject, owner, spectator):
    assert access.require(owner, subject, side="red").role is Role.PLAYER
    for viewer in (owner, spectator):
        with pytest.raises(Http404):
            access.require(viewer, subject, side="blue")


def test_the_wrong_role_is_forbidden(subject, umpire, owner):
    assert access.require(umpire, subject, Role.UMPIRE).is_umpire
    with pytest.raises(PermissionDenied, match="Only the umpire"):
        access.require(owner, subject, Role.UMPIRE)


def test_an_umpire_who_takes_a_side_stops_seeing_the_other(subject, umpire):
    assert access.standing_of(umpire, subject).sees("blue")
    access.register(Invitation, lambda *_: Standing(Role.PLAYER, commands=RED))
    assert access.standing_of(umpire, subject) == Standing(Role.UMPIRE, sides=RED, commands=RED)


def test_nothing_is_granted_by_default(subject, make_user, owner):
    assert access.standing_of(owner, owner) == STRANGER
    assert access.standing_of(make_user("operator", is_staff=True), subject) == STRANGER
    owner.is_active = False
    assert access.standing_of(owner, subject) == STRANGER
