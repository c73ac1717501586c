"""A picture that someone uploads. Only its pixels are kept."""

from dataclasses import dataclass
from io import BytesIO
from typing import Protocol

from django.http import HttpResponse
from PIL import Image, ImageOps

from core.errors import RefusedError

MOST_MEGABYTES = 15
MOST_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "WEBP")


class Upload(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    width: int
    height: int


def picture_from(file: Upload, longest_side: int, field: str) -> Picture:
    """Upright, no larger than a page needs, and on a new canvas, which has no metadata."""

    def refused(message: str) -> RefusedError:
        return RefusedError(f"bad_{field}", message, field)

    data = file.read(MOST_MEGABYTES * 2**20 + 1)
    if len(data) > MOST_MEGABYTES * 2**20:
        raise refused(f"That {field} is over {MOST_MEGABYTES} MB. Send a smaller one.")
    too_large = refused(f"That {field} is over {MOST_PIXELS // 10**6} megapixels. Send it smaller.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.thumbnail((longest_side, longest_side))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise refused(
            f"That is not a {field} that can be read. Send a JPEG, PNG or WebP."
        ) from None
    canvas, jpeg = Image.new("RGB", upright.size, "white"), BytesIO()
    canvas.paste(upright, mask=upright)
    canvas.save(jpeg, "JPEG", quality=85, optimize=True)
    return Picture(jpeg.getvalue(), canvas.width, canvas.height)


def picture_response(jpeg: bytes | memoryview) -> HttpResponse:
    """Never kept by a shared cache, and asked for again, so that it ends when access does."""
    return HttpResponse(bytes(jpeg), "image/jpeg", headers={"Cache-Control": "private, no-cache"})
