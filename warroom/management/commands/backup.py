"""Write the whole installation to one file. The site can go on running."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from archives import upgrades
from archives.backups import backup_write
from archives.package import replacing
from warroom.management.base import DatabaseCommand


class Command(DatabaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="such as club.warroom")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        with self.progress("Backing up") as show, replacing(path) as file:
            rows = backup_write(file, show)
        size = path.stat().st_size
        self.report(
            {"file": str(path), "format": upgrades.FORMAT, "rows": rows, "bytes": size},
            f"Wrote the installation to {path}: {rows:,} rows, {filesizeformat(size)}.",
            "It holds the secret key, password hashes and every war's secrets. Keep it private.",
        )
