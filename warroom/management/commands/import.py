"""Add the campaign or league in an archive to this installation."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from accounts.models import User
from archives.importing import Landing, archive_land
from archives.inspection import archive_read, kind_of
from archives.package import FROM_DISK, Package
from archives.people import Vacancy, seats_offer
from warroom.database import database_prepare
from warroom.management.base import WarroomCommand


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--copy", action="store_true", help="make a second one, if it is already here"
        )
        parser.add_argument(
            "--umpire",
            "--secretary",
            metavar="USER",
            dest="keeper",
            help="the account that is to run it",
        )
        parser.add_argument(
            "--match-names",
            action="store_true",
            help="give each person's place to the account here with their user name",
        )
        parser.add_argument(
            "--despite-faults",
            action="store_true",
            help="take it even if `warroom verify` would find faults in it",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file, self.progress("Importing") as show:
            package = Package(file, FROM_DISK)
            kind_of(package)
            database_prepare()  # only now, so that a bad file makes no installation
            keeper = _account(options["keeper"]) if options["keeper"] else None
            arrival = archive_read(package, as_copy=options["copy"], progress=show)
            show(0.9, "Saving")
            with transaction.atomic():
                landing = archive_land(
                    arrival,
                    keeper=keeper,
                    match_names=options["match_names"],
                    despite_faults=options["despite_faults"],
                )
                vacancies = seats_offer(landing.subject, by=keeper)
        self._announce(landing, vacancies, package.rows)

    def _announce(self, landing: Landing, vacancies: list[Vacancy], rows: int) -> None:
        subject, site = landing.subject, getattr(settings, "SITE_URL", "").rstrip("/")
        seats = [
            {
                "name": str(each.stand_in),
                "username": each.stand_in.user.username,
                "seat": each.seat,
                "invitation": each.link(site),
            }
            for each in vacancies
        ]
        matched = [user.username for user in landing.matched]
        lines = [f"Imported {subject}. It is at {site}{subject.row.get_absolute_url()}"]
        lines += landing.faults
        if matched:
            lines.append(f"These accounts have their places again: {', '.join(matched)}.")
        if seats:
            where = "" if site else ", after the site's address"
            lines += ["", f"Send each person their link{where}. It works once, for two weeks."]
            lines += [f"  {s['name']}, to {s['seat']}: {s['invitation']}" for s in seats]
        data = {"rows": rows, "matched": matched, "seats": seats, "faults": landing.faults}
        self.report({subject.kind: subject.row.slug, **data}, *lines)


def _account(name: str) -> User:
    if user := User.objects.filter(username__iexact=name, is_active=True).first():
        return user
    raise CommandError(f"Nobody here signs in as {name!r}.")
