"""The designs that a war brings. It changes none that is here, and shares none with the site."""

from itertools import count
from uuid import uuid4

from django.db.models import QuerySet

from archives.package import damaged
from archives.upgrades import Row
from campaign.designs.models import Design
from campaign.designs.services import designs_freeze
from rules.engine.design_sheet import NAME_LENGTH


def designs_adopt(rows: list[Row], people: list[int], keeper: int) -> list[int]:
    """Each one's key here. A shipped design that this release has changed goes to the keeper."""
    adopted: list[Design] = []
    added: set[int] = set()
    names: dict[tuple[int, str, str], str] = {}
    for row in rows:
        owner = people[row["owner"] - 1] if row["owner"] else None
        here = Design.objects.filter(uuid=row["uuid"]).first()
        if here and (here.owner_id, here.spec, here.points) == (owner, row["spec"], row["points"]):
            adopted.append(here)
            continue
        if row["previous"] and row["previous"] >= row["id"]:
            raise damaged(f"design {row['id']} comes before its earlier mark")
        plain = {name: row[name] for name in row.keys() - {"id", "owner", "previous"}}
        design = Design(**plain, owner_id=owner or keeper)
        if here or owner is None:
            design.uuid = uuid4()
        if row["previous"] in added:
            design.previous = adopted[row["previous"] - 1]
        family = (owner or keeper, design.ruleset, f"{row['owner']}/{design.name}")
        if family not in names:
            names[family] = free_name(design, Design.objects.filter(owner=owner or keeper))
        design.name = names[family]
        design.save()
        adopted.append(design)
        added.add(row["id"])
    designs_freeze(adopted)
    return [design.pk for design in adopted]


def free_name(design: Design, library: QuerySet[Design]) -> str:
    """Its own, unless that library has another design of that name."""
    stem = design.name[: NAME_LENGTH - 7]
    names = (design.name if number == 1 else f"{stem} ({number})" for number in count(1))
    others = library.filter(ruleset=design.ruleset)
    return next(name for name in names if not others.filter(name__iexact=name).exists())
