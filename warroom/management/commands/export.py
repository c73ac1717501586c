"""Write one campaign or league, whole, to an archive. It holds every secret."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from archives import upgrades
from archives.exporting import archive_write
from archives.package import replacing
from archives.subjects import CampaignSubject, LeagueSubject, Subject
from warroom.management.base import DatabaseCommand

MOST_LISTED = 10


class Command(DatabaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG", help="as in its address, /campaigns/SLUG/")
        parser.add_argument("file", metavar="FILE", type=Path, help="such as war.warroom")
        parser.add_argument(
            "--league", action="store_true", help="the league, where a campaign has the same slug"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        subject, path = _named(options["slug"], options["league"]), options["file"]
        with self.progress("Exporting") as show, replacing(path) as file:
            rows = archive_write(subject, file, show)
        size = path.stat().st_size
        self.report(
            {
                subject.kind: subject.row.slug,
                "file": str(path),
                "format": upgrades.FORMAT,
                "rows": rows,
                "bytes": size,
            },
            f"Wrote {subject} to {path}: {rows:,} rows, {filesizeformat(size)}.",
            "It holds every secret and the dice to come, so keep it from the players.",
        )


def _named(slug: str, is_league: bool) -> Subject[Any]:
    kinds: list[type[Subject[Any]]] = [LeagueSubject]
    if not is_league:
        kinds.insert(0, CampaignSubject)
    slugs: list[str] = []
    for kind in kinds:
        if subject := kind.find(slug__iexact=slug):
            return subject
        slugs += kind.own_tables[0].everything.values_list("slug", flat=True)[:MOST_LISTED]
    hint = f"Those here include {', '.join(slugs)}." if slugs else "There is none here."
    raise CommandError(f"No {' or '.join(k.kind for k in kinds)} has the slug {slug!r}. {hint}")
