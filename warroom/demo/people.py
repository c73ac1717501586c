"""The demo's accounts. Their identities derive from the installation's secret key, so they are
random to everyone else, the same at every start, and need no file of their own."""

from itertools import count
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.services import user_create

# No letter here can be mistaken for another, or for a digit.
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Cast(NamedTuple):
    umpire: User
    player: User
    rival: User
    spectator: User
    secretary: User


def _secret(name: str) -> bytes:
    return salted_hmac("warroom.demo", name, algorithm="sha256").digest()


def demo_uuid(name: str) -> UUID:
    return UUID(bytes=_secret(f"uuid/{name}")[:16], version=4)


def demo_password(name: str) -> str:
    letters = "".join(LETTERS[byte % len(LETTERS)] for byte in _secret(f"password/{name}")[:12])
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


@transaction.atomic
def demo_user(name: str, display_name: str, password: str | None) -> User:
    """Never takes over a real person's account: if the name is in use, it gets a number."""
    if user := User.objects.filter(uuid=demo_uuid(name)).first():
        return user
    names = (name if number == 1 else f"{name}{number}" for number in count(1))
    username = next(each for each in names if not User.objects.filter(username__iexact=each))
    user = user_create(username=username, password=password, display_name=display_name)
    user.uuid = demo_uuid(name)
    user.save(update_fields=["uuid"])
    return user
