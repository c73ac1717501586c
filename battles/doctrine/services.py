"""Leaving a doctrine, and fixing it once the computer acts on it. The caller checks who asks."""

from collections.abc import Collection
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from battles.doctrine.models import FrozenDoctrine
from battles.doctrine.selectors import doctrines_frozen, doctrines_left, units_of, why_fixed
from battles.models import Battle
from battles.services import battle_lock
from core.errors import RefusedError
from rules.engine.doctrine import Doctrine


@transaction.atomic
def doctrine_leave(battle: Battle, side: str, doctrine: Doctrine, *, by: User) -> None:
    _require_open(battle, side)
    columns = doctrine_columns(doctrine, units_of(battle, side), by)
    battle.doctrines.update_or_create(side=side, defaults=columns)


@transaction.atomic
def doctrine_withdraw(battle: Battle, side: str) -> None:
    """Go back to the standing doctrine."""
    _require_open(battle, side)
    battle.doctrines.filter(side=side).delete()


@transaction.atomic
def doctrines_freeze(battle: Battle, sides: Collection[str]) -> dict[str, Doctrine]:
    """The first to freeze a side's doctrine wins, so that a retried job fights the same."""
    rows = [
        FrozenDoctrine(
            battle=battle, side=side, era=battle.era, doctrine_json=msgspec.to_builtins(doctrine)
        )
        for side, doctrine in doctrines_left(battle, sides).items()
    ]
    FrozenDoctrine.objects.bulk_create(rows, ignore_conflicts=True)
    return doctrines_frozen(battle)


def doctrine_columns(doctrine: Doctrine, units: Collection[str], by: User) -> dict[str, Any]:
    """Of a `LeftDoctrine`. Only `units` may be spared."""
    if not set(doctrine.spared) <= set(units):
        raise RefusedError("no_such_unit", "Only your own units can be spared.", "spared")
    return {"doctrine_json": msgspec.to_builtins(doctrine), "by": by, "left_at": timezone.now()}


def _require_open(battle: Battle, side: str) -> None:
    battle_lock(battle)
    if reason := why_fixed(battle, side):
        raise RefusedError("doctrine_fixed", reason, status=409)
