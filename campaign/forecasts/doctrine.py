"""A faction's standing doctrine, and what allies on one side make of theirs."""

from collections.abc import Iterable

from django.db import transaction
from msgspec.structs import replace

from accounts.models import User
from battles.doctrine.services import doctrine_columns
from battles.models import Battle
from campaign.forces.models import Unit, UnitStatus
from campaign.forecasts.models import FactionDoctrine
from campaign.war.models import Faction
from rules.engine.doctrine import USUAL_DOCTRINE, Doctrine


def doctrine_of(faction: Faction) -> Doctrine:
    left = FactionDoctrine.objects.filter(faction=faction).first()
    return left.doctrine if left else USUAL_DOCTRINE


def units_to_spare(faction: Faction) -> dict[str, str]:
    """Their names, by their keys in battle."""
    units = Unit.objects.filter(force__faction=faction, status=UnitStatus.ACTIVE)
    return {unit.battle_key: unit.name for unit in units.select_related("force__faction")}


@transaction.atomic
def faction_doctrine_leave(faction: Faction, doctrine: Doctrine, *, by: User) -> None:
    """A unit that was spared may since have been lost, so it may still be named."""
    units = {*units_to_spare(faction), *doctrine_of(faction).spared}
    FactionDoctrine.objects.update_or_create(
        faction=faction, defaults=doctrine_columns(doctrine, units, by)
    )


def standing_doctrines(battle: Battle) -> dict[str, Doctrine]:
    rows = FactionDoctrine.objects.filter(faction__participations__engagement__battle=battle)
    left = {row.faction.key: row.doctrine for row in rows.select_related("faction")}
    return {
        side.key: side_doctrine(left.get(side.key), left.values(), (u.key for u in side.units))
        for side in battle.setup.sides
    }


def side_doctrine(
    leading: Doctrine | None, others: Iterable[Doctrine], units: Iterable[str]
) -> Doctrine:
    """A side has one commander: the leading faction sets its manner, and each spares its own."""
    spared = {key for doctrine in others for key in doctrine.spared}
    return replace(leading or USUAL_DOCTRINE, spared=tuple(key for key in units if key in spared))
