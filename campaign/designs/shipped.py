"""Keeps the rows of the shipped library in step with each ruleset's own list."""

from uuid import UUID, uuid5

from django.db import transaction

from campaign.designs.models import Design
from rules.registry import ruleset_named

# A shipped design has the same UUID in every installation, so that an archive finds it again.
_NAMESPACE = UUID("6f1c1d0e-5b0a-4c57-9a53-0d7e51a3b2c4")


@transaction.atomic
def library_sync(ruleset: str) -> None:
    """Add what is missing. A changed design that is in use gets its next mark."""
    workshop = ruleset_named(ruleset).workshop
    rows = Design.objects.filter(ruleset=ruleset, owner=None).order_by("mark")
    latest = {design.name: design for design in rows}
    added = []
    for name, spec in workshop.library().items():
        old, profile = latest.get(name), workshop.profile(spec)
        if old and not (old.frozen and (old.spec, old.points) != (spec, profile.points)):
            before = (old.spec, old.points, old.summary, old.symbol, old.legal)
            if before != (spec, profile.points, profile.summary, profile.symbol, profile.legal):
                old.spec = spec
                old.describe(profile)
                old.save()
            continue
        mark = old.mark + 1 if old else 1
        design = Design(ruleset=ruleset, name=name, mark=mark, previous=old, spec=spec, shared=True)
        design.uuid = uuid5(_NAMESPACE, f"{ruleset}/{name}/{mark}")
        design.describe(profile)
        added.append(design)
    Design.objects.bulk_create(added, ignore_conflicts=True)
