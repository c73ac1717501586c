"""The QR code that opens a battle on a phone."""

from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Code:
    url: str

    @property
    def reaches_phones(self) -> bool:
        return urlsplit(self.url).hostname not in THIS_MACHINE

    @property
    def svg(self) -> SafeString:
        """Black on white in any theme, as cameras expect."""
        drawn = segno.make_qr(self.url, error="m").svg_inline(
            light="#fff", omitsize=True, svgclass="qr-code", title="QR code"
        )
        return mark_safe(drawn)  # noqa: S308 (the address is in it only as a path of squares)


def code_for(request: HttpRequest, path: str) -> Code:
    """To a phone, the laptop is not "localhost"."""
    code = Code(request.build_absolute_uri(path))
    return (
        code
        if code.reaches_phones or not settings.LAN_URL
        else Code(urljoin(settings.LAN_URL, path))
    )
