import pytest

from accounts import invitations
from core.errors import RefusedError


@pytest.fixture
def joined(monkeypatch):
    """The usernames that have joined through a "club" invitation."""
    members = []

    def accept(invitation, user):
        if invitation.details.get("full"):
            raise RefusedError("full", "Every seat is taken.")
        members.append(user.username)
        return "/profile/"

    monkeypatch.setattr(invitations, "_purposes", {})
    invitations.register_purpose("club", describe=lambda i: f"join {i.target}", accept=accept)
    return members


@pytest.fixture
def invite(joined, umpire):
    def create(**options):
        return invitations.invitation_create(
            purpose="club", target="the <Tharsis> war", created_by=umpire, **options
        )

    return create
