"""Saving drawn battlefields. A faulty drawing raises DrawingError."""

from uuid import UUID, uuid4

from django.db import transaction

from accounts.models import User
from campaign.scenarios.battlefields.drawing import drawing_check
from campaign.scenarios.models import DrawnBattlefield
from core.errors import RefusedError
from core.names import require_visible
from rules.scenarios.section import Section

MOST_BATTLEFIELDS = 200  # for each person


def battlefield_create(
    *, owner: User, name: str, drawing: object, uuid: UUID | None = None
) -> DrawnBattlefield:
    """Asked again with the same `uuid` and drawing, it gives the one that it made before."""
    name, checked = _checked_name(name), drawing_check(drawing)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=owner.pk)
        if made := DrawnBattlefield.objects.filter(uuid=uuid).first() if uuid else None:
            if (made.owner_id, made.name, made.drawing) == (owner.pk, name, checked):
                return made
            uuid = None
        if owner.battlefields.count() >= MOST_BATTLEFIELDS:
            message = f"You have {MOST_BATTLEFIELDS} battlefields, the limit. Delete one first."
            raise RefusedError("too_many_battlefields", message)
        return owner.battlefields.create(uuid=uuid or uuid4(), name=name, drawing=checked)


def battlefield_update(
    drawn: DrawnBattlefield, *, name: str, drawing: object, revision: int | None = None
) -> DrawnBattlefield:
    """`revision` is the one that was edited, so that no other edit is lost."""
    name, checked = _checked_name(name), drawing_check(drawing)
    with transaction.atomic():
        latest = DrawnBattlefield.objects.select_for_update().filter(pk=drawn.pk).first()
        if latest is None:
            raise RefusedError("deleted", "This battlefield has been deleted.", status=409)
        if (latest.name, latest.drawing) != (name, checked):
            if revision not in (None, latest.revision):
                message = "It was changed after you opened it. Saving replaces that change."
                raise RefusedError("changed_meanwhile", message, "revision", status=409)
            latest.name, latest.drawing, latest.revision = name, checked, latest.revision + 1
            latest.save()
    return latest


def battlefield_delete(drawn: DrawnBattlefield) -> None:
    """Battles and scenarios have their own copies."""
    drawn.delete()


def _checked_name(name: str) -> str:
    """It becomes the title of a scenario."""
    require_visible(name)
    file = Section({"name": name}, "", [])
    name = file.text("name")
    if file.faults:
        raise RefusedError("bad_name", f"The name {file.faults[0].partition(': ')[2]}", "name")
    return name
