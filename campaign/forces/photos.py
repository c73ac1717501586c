"""A photo of a unit's models."""

from django.db import transaction

from campaign.forces.locks import force_lock, unit_afresh
from campaign.forces.models import Unit, UnitPhoto
from core.pictures import Upload, picture_from

LONGEST_SIDE = 1600


def photo_set(unit: Unit, photo: Upload) -> None:
    picture = picture_from(photo, LONGEST_SIDE, "photo")
    with transaction.atomic():
        force_lock(unit.force)
        photo_delete(unit_afresh(unit))
        UnitPhoto.objects.create(
            unit_id=unit.pk, jpeg=picture.jpeg, width=picture.width, height=picture.height
        )


def photo_delete(unit: Unit) -> None:
    UnitPhoto.objects.filter(unit=unit).delete()
