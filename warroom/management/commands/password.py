"""Give someone who has forgotten their password a new, random one."""

import secrets
from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import User
from warroom.management.base import DatabaseCommand


class Command(DatabaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(options["username"])
        except User.DoesNotExist:
            raise CommandError(f"Nobody has the username {options['username']!r}.") from None
        password = secrets.token_hex(6)
        user.set_password(password)
        user.save(update_fields=["password"])
        self.report(
            {"username": user.username, "password": password},
            f"{user.username} now signs in with {password}",
        )
