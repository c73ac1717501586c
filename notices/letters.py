"""The words of each e-mail. All are plain text."""

from datetime import datetime
from email.utils import parseaddr
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import dateformat

from accounts.models import User
from accounts.passwords import password_path
from notices.models import Kind, Notice
from notices.services import one_line

UNSUBSCRIBE_SALT = "notices.unsubscribe"
ADDRESS_SALT = "notices.address"


def notice_letter(notice: Notice) -> EmailMessage:
    user, kind = notice.user, Kind(notice.kind)
    stop = _link(
        "notices:unsubscribe", signing.dumps([str(user.uuid), kind], salt=UNSUBSCRIBE_SALT)
    )
    letter = _letter(
        user.email,
        f"{notice.about}: {notice.title}" if notice.about else notice.title,
        notice.title,
        notice.body,
        f"Deadline: {time_for(user, notice.due_at)}" if notice.due_at else "",
        settings.SITE_URL + (notice.url or reverse("notices:inbox")),
        f"-- \nYou get e-mail about: {kind.label.lower()}. To stop it, or all e-mail:\n{stop}",
    )
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    letter.extra_headers |= {
        # The same on every attempt, so that a mailbox can drop a repeat.
        "Message-ID": f"<{notice.uuid}@{domain}>",
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    return letter


def confirming_letter(user: User, address: str) -> EmailMessage:
    """It may reach a stranger, so it carries no words but ours and the username."""
    token = signing.dumps([str(user.uuid), address], salt=ADDRESS_SALT)
    return _letter(
        address,
        "Confirm your e-mail address",
        f'The Warroom account "{user.username}" asks to use this address. To agree, open:',
        _link("notices:confirm", token),
        "The link works for a week. If this was not you, do nothing: no news will be sent here.",
    )


def password_letter(user: User) -> EmailMessage:
    return _letter(
        user.email,
        "Choose a new password",
        f'Someone asked for a new password for the Warroom account "{user.username}". Open:',
        settings.SITE_URL + password_path(user),
        "The link works once, for a day. If this was not you, do nothing: your password stands.",
    )


def trial_letter(user: User, now: datetime) -> EmailMessage:
    return _letter(
        user.email,
        "A test from Warroom",
        f"E-mail from Warroom reaches you. By your time zone it is {time_for(user, now)}.",
        settings.SITE_URL + reverse("notices:email"),
    )


def time_for(user: User, moment: datetime) -> str:
    return dateformat.format(moment.astimezone(ZoneInfo(user.time_zone)), "l j F, H:i T")


def _letter(address: str, subject: str, *paragraphs: str) -> EmailMessage:
    body = "\n\n".join(filter(None, paragraphs)) + "\n"
    # Python would decode "=?" as the start of an encoded word, which can hold a line break.
    subject = "".join(filter(str.isprintable, one_line(subject))).replace("=?", "= ?")
    return EmailMessage(subject, body, to=[address], headers={"Auto-Submitted": "auto-generated"})


def _link(name: str, token: str) -> str:
    return f"{settings.SITE_URL}{reverse(name, args=[token])}"
