"""A photo of a unit's models. Only its pixels are kept."""

from io import BytesIO

from django.db import transaction
from PIL import Image, ImageOps

from campaign.forces.locks import force_lock, unit_afresh
from campaign.forces.models import Unit, UnitPhoto
from core.errors import RefusedError
from rules.sheets.limits import MEGABYTE
from rules.sheets.reader import Readable

MOST_BYTES = 15 * MEGABYTE
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 1600
FORMATS = ("JPEG", "PNG", "WEBP")


def photo_set(unit: Unit, photo: Readable) -> None:
    picture, jpeg = _picture(photo), BytesIO()
    picture.save(jpeg, "JPEG", quality=85, optimize=True)
    with transaction.atomic():
        force_lock(unit.force)
        photo_delete(unit_afresh(unit))
        UnitPhoto.objects.create(
            unit_id=unit.pk, jpeg=jpeg.getvalue(), width=picture.width, height=picture.height
        )


def photo_delete(unit: Unit) -> None:
    UnitPhoto.objects.filter(unit=unit).delete()


def _picture(file: Readable) -> Image.Image:
    """Upright, no larger than a page needs, and on a new canvas, which has no metadata."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise _refused(f"That photo is over {MOST_BYTES // MEGABYTE} MB. Send a smaller one.")
    too_large = _refused(f"That photo is over {MOST_PIXELS // 10**6} megapixels. Send it smaller.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise _refused("That is not a photo that can be read. Send a JPEG, PNG or WebP.") from None
    canvas = Image.new("RGB", upright.size, "white")
    canvas.paste(upright, mask=upright)
    return canvas


def _refused(message: str) -> RefusedError:
    return RefusedError("bad_photo", message, "photo")
