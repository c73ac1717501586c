"""Messages in the form that Discord's webhooks take, and what their answers mean."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings

from core.errors import RefusedError
from jobs.lease import LaterError
from notices import outbound

# Discord allows 4,096 in a description, 256 in a title and 6,000 in a whole embed.
LONGEST_DESCRIPTION = 4000  # which leaves room for a deadline
LONGEST_LABEL = 120  # characters, of up to two UTF-16 units each
LONGEST_LINE = 900  # characters, which escaping at most doubles
LONGEST_WAIT = timedelta(hours=6)

INVISIBLE = "\N{ZERO WIDTH SPACE}"
GONE = (401, 403, 404, 410)
TOO_MANY = 429


class WebhookGoneError(RefusedError):
    """Discord restricts a site that goes on calling a deleted webhook."""


def inert(text: str) -> str:
    """One line that mentions nobody, links nowhere and is formatted in no way."""
    text = " ".join(text.split())
    text = text if len(text) <= LONGEST_LINE else f"{text[: LONGEST_LINE - 1]}…"
    text = re.sub(r"[\\*_~`|\[\]()<>#-]", r"\\\g<0>", text)
    return re.sub(r"[@/]", rf"\g<0>{INVISIBLE}", text)


def pages(lines: Iterable[str]) -> Iterator[str]:
    """Users' lines as descriptions, as many as they need."""
    page = ""
    for line in map(inert, lines):
        if page and _length(f"{page}\n{line}") > LONGEST_DESCRIPTION:
            yield page
            page = ""
        page = f"{page}\n{line}" if page else line
    if page:
        yield page


def message(
    *, title: str, page: str, footer: str, path: str, due_at: datetime | None = None
) -> dict[str, Any]:
    """The title must be our own words. A footer is shown as plain text, so may be anyone's."""
    if due_at:  # Discord shows it in each reader's own zone.
        page += f"\nDeadline: <t:{int(due_at.timestamp())}:F>"
    embed = {
        "title": title[:LONGEST_LABEL],
        "description": page,
        "footer": {"text": footer[:LONGEST_LABEL]},
    }
    if settings.SITE_URL:
        embed["url"] = settings.SITE_URL + path
    return {"embeds": [embed], "allowed_mentions": {"parse": []}}


def execute(url: str, payload: dict[str, Any]) -> timedelta:
    """Post a message. Returns how long to leave before the next."""
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"DiscordBot ({settings.SITE_URL or 'Warroom'}, 1)",
    }
    # Without `wait`, Discord does not say when it has failed to save a message.
    url = url.partition("#")[0]
    url += f"{'&' if '?' in url else '?'}wait=true"
    answer = outbound.post(url, json.dumps(payload).encode(), headers)
    status = answer.status
    if 200 <= status < 300:
        is_spent = answer.headers.get("X-RateLimit-Remaining") == "0"
        return _seconds(answer.headers.get("X-RateLimit-Reset-After") if is_spent else 0)
    if status == TOO_MANY:
        raise LaterError("Discord asks this site to slow down.", _retry_after(answer))
    if status >= 500:
        raise LaterError(f"The webhook's server has a fault (status {status}).")
    if status in GONE:
        reason = f"The webhook has been deleted, or its address is wrong (status {status})."
        raise WebhookGoneError("webhook_gone", reason)
    raise RefusedError("webhook_refused", f"The webhook refused a message (status {status}).")


def _retry_after(answer: outbound.Answer) -> timedelta:
    asked = None
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        asked = json.loads(answer.body)["retry_after"]
    return max(_seconds(asked), _seconds(answer.headers.get("Retry-After")))


def _seconds(value: Any) -> timedelta:
    try:
        return timedelta(seconds=min(max(float(value), 0), LONGEST_WAIT.total_seconds()))
    except (TypeError, ValueError, OverflowError):
        return timedelta()


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
