from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from campaign.designs.models import DERIVED_FIELDS, Design
from campaign.designs.selectors import marks_of
from core.errors import RefusedError
from core.names import require_visible
from rules.engine.design_sheet import NAME_LENGTH
from rules.engine.workshop import Spec, SpecError, Workshop
from rules.registry import UnknownRulesetError, ruleset_named
from rules.sheets.cells import cleaned


def workshop_of(ruleset: str) -> Workshop:
    try:
        return ruleset_named(ruleset).workshop
    except UnknownRulesetError as error:
        raise RefusedError("unknown_ruleset", str(error), "ruleset") from error


@transaction.atomic
def designs_freeze(designs: Iterable[Design]) -> None:
    """Call when elements are built to these designs. Each is refreshed to what was frozen."""
    designs = list(designs)
    rows = Design.objects.filter(pk__in={design.pk for design in designs})
    _hold(rows)
    rows.filter(frozen=False).update(frozen=True)
    fresh = {row.pk: row for row in rows}
    for design in designs:
        if design.pk not in fresh:
            raise RefusedError("design_deleted", f"{design} has been deleted. Choose another.")
        for field in ("frozen", "spec", *DERIVED_FIELDS):
            setattr(design, field, getattr(fresh[design.pk], field))


@contextmanager
def thawing(designs: QuerySet[Design]) -> Iterator[None]:
    """Wrap the removal of elements. Of their `designs`, those left unused can be changed again.

    A mark that has been replaced stays frozen, since the next one refers to it.
    """
    with transaction.atomic():
        rows = Design.objects.filter(pk__in=set(designs.values_list("pk", flat=True)))
        _hold(rows)
        yield
        rows.filter(owner__isnull=False, elements=None, successor=None).update(frozen=False)


def _hold(designs: QuerySet[Design]) -> None:
    """So that none thaws while an element is being built to it. Shipped ones never thaw."""
    list(designs.filter(owner__isnull=False).select_for_update(no_key=True).order_by("pk"))


@transaction.atomic
def design_create(
    *, owner: User, ruleset: str, name: str, spec: Spec, notes: str = "", shared: bool = False
) -> Design:
    """Sent twice, it returns the design that the first made."""
    workshop_of(ruleset)
    design = Design(owner=owner, ruleset=ruleset.lower(), notes=cleaned(notes), shared=shared)
    design.name = _checked_name(name)
    _specify(design, spec)
    lock_library(owner)
    if namesake := _namesake(design):
        if (namesake.spec, namesake.notes) == (design.spec, design.notes):
            return namesake
        raise _name_taken(namesake)
    design.save()
    return design


@transaction.atomic
def design_update(
    design: Design, *, name: str, spec: Spec, notes: str = "", shared: bool = False
) -> Design:
    """Returns the design itself or, if it is frozen and its spec changes, its next mark."""
    design = _locked(design)
    name, spec, notes = _checked_name(name), _tidied(design, spec), cleaned(notes)
    if later := Design.objects.filter(previous=design).first():
        if (later.name, later.spec, later.notes) == (name, spec, notes):
            return later
        message = f"{later} has replaced {design}. Edit the latest mark, or copy this one."
        raise RefusedError("design_superseded", message, status=409)
    _rename(design, name)
    design_share(design, shared=shared)
    if design.frozen and spec != design.spec:
        design = next_mark(design)
    if not design.frozen:
        _specify(design, spec)
    design.notes = notes
    design.save()
    return design


def next_mark(design: Design) -> Design:
    """Not yet saved, and with no spec."""
    return Design(
        owner_id=design.owner_id,
        ruleset=design.ruleset,
        name=design.name,
        shared=design.shared,
        mark=design.mark + 1,
        previous=design,
    )


def design_share(design: Design, *, shared: bool) -> None:
    """All the marks of a design are shared, or none."""
    _require_owned(design)
    marks_of(design).update(shared=shared)
    design.shared = shared


@transaction.atomic
def design_delete(design: Design) -> None:
    design = _locked(design)
    if design.frozen:
        message = f"{design} is in use, so it stays for the record. You can make it private."
        raise RefusedError("design_in_use", message, status=409)
    with thawing(Design.objects.filter(successor=design)):
        design.delete()


def _require_owned(design: Design) -> User:
    if design.owner is None:
        message = f"{design} ships with Warroom and cannot be changed. Copy it instead."
        raise RefusedError("design_shipped", message, status=403)
    return design.owner


def lock_library(owner: User) -> None:
    """One person's designs change one request at a time, so that a double click finds the first."""
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)


def _locked(design: Design) -> Design:
    lock_library(_require_owned(design))
    if fresh := Design.objects.select_for_update().filter(pk=design.pk).first():
        return fresh
    raise RefusedError("design_deleted", f"{design} has been deleted.", status=404)


def _checked_name(name: str) -> str:
    require_visible(name)
    name = " ".join(cleaned(name).split())
    if not 0 < len(name) <= NAME_LENGTH:
        message = f"Give the design a name of up to {NAME_LENGTH} characters."
        raise RefusedError("bad_name", message, "name")
    return name


def _namesake(design: Design) -> Design | None:
    latest = Design.objects.filter(owner=design.owner, ruleset=design.ruleset, successor=None)
    return latest.filter(name__iexact=design.name).exclude(pk=design.pk).first()


def _name_taken(namesake: Design) -> RefusedError:
    message = f'You already have a design called "{namesake.name}". Choose another name.'
    return RefusedError("name_taken", message, "name")


def _rename(design: Design, name: str) -> None:
    marks, design.name = marks_of(design), name
    if namesake := _namesake(design):
        raise _name_taken(namesake)
    marks.update(name=name)


def _tidied(design: Design, spec: Spec) -> Spec:
    try:
        return design.workshop.tidy(spec)
    except SpecError as error:
        raise RefusedError("bad_spec", str(error), "spec") from error


def _specify(design: Design, spec: Spec) -> None:
    design.spec = _tidied(design, spec)
    design.describe(design.profile)
