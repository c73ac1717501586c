"""Give someone who has forgotten their password a new, random one."""

import secrets
from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import User
from accounts.passwords import password_reset
from accounts.services import administrator_set
from warroom.management.base import DatabaseCommand


class Command(DatabaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--admin", action="store_true", help="also make them an administrator")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(options["username"])
        except User.DoesNotExist:
            raise CommandError(f"Nobody has the username {options['username']!r}.") from None
        if not user.is_active:
            raise CommandError(f"{user.username} has left the site.")
        password = secrets.token_hex(6)
        password_reset(user, password)
        if options["admin"]:
            administrator_set(user, is_staff=True)
        self.report(
            {"username": user.username, "password": password},
            f"{user.username} now signs in with {password}",
        )
