"""The operator's log: a line for each request, and no secret in any line."""

import logging
import re
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils.encoding import escape_uri_path

View = Callable[[HttpRequest], HttpResponseBase]

SLOW_SECONDS = 5
HIDDEN = "[hidden]"
PASSWORD_IN_ADDRESS = re.compile(r"(://[^/\s:@]*:)[^/\s]+@")
LONG_PART_OF_ADDRESS = re.compile(r"(?<=[/=])[\w.:-]{20,}", re.ASCII)
# A slug, a UUID or a file's name. A token has capitals, or a long unbroken run.
WORDS = re.compile(r"[a-z0-9]{0,15}([-_.:]+[a-z0-9]{1,15})*[-_.:]*")

logger = logging.getLogger("warroom.request")


def without_secrets(text: str) -> str:
    """Invitations, shared replays, reset links and webhooks all keep a token in their address."""
    text = PASSWORD_IN_ADDRESS.sub(rf"\1{HIDDEN}@", text)
    return LONG_PART_OF_ADDRESS.sub(lambda m: m[0] if WORDS.fullmatch(m[0]) else HIDDEN, text)


class DiscreetFormatter(logging.Formatter):
    """It works on the finished text, so it covers tracebacks and every library's messages."""

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def request_middleware(get_response: View) -> View:
    """A slow request is a warning. The query is left out, since it may hold a player's plans."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - started
        logger.log(
            logging.WARNING if seconds > SLOW_SECONDS else logging.INFO,
            "%s %s %s %d %d ms",
            request.META.get("REMOTE_ADDR", "-"),
            request.method,
            escape_uri_path(request.path),
            response.status_code,
            1000 * seconds,
        )
        return response

    return middleware
