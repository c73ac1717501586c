"""A library's designs, in from a spreadsheet and out to one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from io import BytesIO

import msgspec
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from campaign.designs.models import DERIVED_FIELDS, Design, DesignImport
from campaign.designs.services import lock_library, next_mark, workshop_of
from core.errors import RefusedError
from rules.admission import ruleset_for
from rules.engine.design_sheet import (
    NAME_LENGTH,
    DesignSheet,
    SheetDesign,
    read_designs,
    write_designs,
)
from rules.engine.workshop import Workshop
from rules.registry import rulesets
from rules.sheets.cells import cleaned
from rules.sheets.limits import MOST_BYTES
from rules.sheets.reader import Readable
from rules.sheets.table import SheetError
from rules.sheets.writer import Format

KEPT_FOR = timedelta(days=1)
_WORTH_REREADING = 20_000  # bytes


class Effect(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    NEXT_MARK = "next mark"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Change:
    """What one row does to a library. `design` is the result, not yet saved."""

    design: Design
    effect: Effect


def import_start(owner: User, ruleset: str, file: Readable, file_name: str) -> DesignImport:
    """Reads a file and changes no design. Raises SheetError, with every fault."""
    sheet = _read(file.read(MOST_BYTES + 1), ruleset)
    with transaction.atomic():
        DesignImport.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        return DesignImport.objects.create(
            owner=owner,
            ruleset=ruleset.lower(),
            file_name=cleaned(file_name)[-255:],
            sheet_json=msgspec.to_builtins(sheet),
        )


def _read(data: bytes, ruleset: str) -> DesignSheet:
    """A file for another game gets one fault that says so, in place of one in every row."""
    try:
        return read_designs(BytesIO(data), workshop_of(ruleset), to_keep=True)
    except SheetError as error:
        for other in rulesets().values() if len(data) <= _WORTH_REREADING else ():
            if ruleset_for({other.key, ruleset.lower()}) is None and _reads(data, other.workshop):
                message = f"These are designs for {other.title}. Choose it as the ruleset."
                raise SheetError(message) from error
        raise


def _reads(data: bytes, workshop: Workshop) -> bool:
    try:
        read_designs(BytesIO(data), workshop)
    except SheetError:
        return False
    return True


def import_changes(pending: DesignImport) -> list[Change]:
    """A row takes the place of its owner's design of the same name."""
    latest = Design.objects.filter(owner=pending.owner_id, ruleset=pending.ruleset, successor=None)
    named = {design.name.casefold(): design for design in latest}
    return [_change(pending, row, named.get(row.name.casefold())) for row in pending.sheet.designs]


def _change(pending: DesignImport, row: SheetDesign, old: Design | None) -> Change:
    if old is None:
        design = Design(owner_id=pending.owner_id, ruleset=pending.ruleset, name=row.name)
        effect, notes = Effect.NEW, row.notes or ""
    else:
        notes = old.notes if row.notes is None else row.notes
        if (old.spec, old.notes) == (row.spec, notes):
            return Change(old, Effect.UNCHANGED)
        marked = old.frozen and old.spec != row.spec
        design, effect = (next_mark(old), Effect.NEXT_MARK) if marked else (old, Effect.CHANGED)
    design.notes = notes
    if not design.frozen:
        design.spec = row.spec
        design.describe(design.profile)
    return Change(design, effect)


@transaction.atomic
def import_apply(pending: DesignImport) -> None:
    """All the rows or none, and only once."""
    lock_library(pending.owner)
    if not DesignImport.objects.filter(pk=pending.pk, applied=False).update(applied=True):
        return
    # Locked, so that none is frozen between being read and being rewritten.
    list(Design.objects.select_for_update().filter(owner=pending.owner).values_list("pk"))
    changes = import_changes(pending)
    Design.objects.bulk_create([each.design for each in changes if each.design.pk is None], 500)
    for change in changes:
        if change.effect is Effect.CHANGED:
            change.design.save(update_fields=("spec", "notes", *DERIVED_FIELDS))


def designs_export(user: User, designs: Iterable[Design], form: Format) -> bytes:
    designs = list(designs)
    if not designs:
        raise RefusedError("nothing_to_export", "There are no designs here to export.")
    if len({design.ruleset for design in designs}) > 1:
        message = "A spreadsheet holds one ruleset's designs. Choose a ruleset, then export."
        raise RefusedError("mixed_rulesets", message, "ruleset")
    return write_designs(_named_apart(user, designs), designs[0].workshop, form)


def _named_apart(user: User, designs: list[Design]) -> Iterator[SheetDesign]:
    """An import needs distinct names. Where they clash, the user's latest mark keeps its own."""
    taken: Counter[str] = Counter()
    names = {}
    for design in sorted(designs, key=lambda each: (each.owner_id != user.pk, -each.mark)):
        name = design.name
        while name.casefold() in taken:
            taken[design.name.casefold()] += 1
            suffix = f" ({taken[design.name.casefold()]})"
            name = design.name[: NAME_LENGTH - len(suffix)] + suffix
        taken[name.casefold()] = 1
        names[design.pk] = name
    return (SheetDesign(names[design.pk], design.spec, design.notes) for design in designs)


def import_template(ruleset: str, form: Format) -> bytes:
    """The headings, and one example for each kind of element."""
    workshop = workshop_of(ruleset)
    examples: dict[str, SheetDesign] = {}
    for name, spec in workshop.library().items():
        examples.setdefault(workshop.profile(spec).kind, SheetDesign(f"Example {name}", spec))
    return write_designs(examples.values(), workshop, form)
