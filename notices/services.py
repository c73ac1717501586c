"""Telling people things. Call these inside the transaction that makes the thing true."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_
from uuid import uuid4

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from accounts.models import User
from jobs.services import job_enqueue
from notices.models import Kind, Mail, Notice

Reader = User | int | None  # a person, their primary key, or a seat that nobody holds

MAIL_JOB = "notices.mail"
LONGEST_LINE = 200
LONGEST_BODY = 2000


@dataclass(frozen=True)
class Message:
    """Words for some people. Each is told once for each `key`, however often it is sent.

    The text is plain and names no time: `due_at` is shown to each reader in their own zone.
    """

    readers: Iterable[Reader]
    kind: Kind
    key: str
    title: str
    body: str = ""
    url: str = ""
    about: object = ""
    due_at: datetime | None = None


def notify(
    readers: Iterable[Reader],
    *,
    kind: Kind,
    key: str,
    title: str,
    body: str = "",
    url: str = "",
    about: object = "",
    due_at: datetime | None = None,
) -> None:
    """Send one `Message`."""
    notify_each([Message(readers, kind, key, title, body, url, about, due_at)])


def notify_each(messages: Iterable[Message]) -> None:
    """Send any number of messages to any number of people, in a fixed number of queries."""
    wanted = {
        (message.key, reader.pk if isinstance(reader, User) else reader): message
        for message in messages
        for reader in message.readers
        if reader is not None
    }
    if not wanted:
        return
    people = User.objects.filter(pk__in={pk for _, pk in wanted}, is_active=True)
    addresses, batch = dict(people.values_list("pk", "email")), uuid4()
    notices = [_notice(message, pk) for (_, pk), message in wanted.items() if pk in addresses]
    mailed = [notice for notice in notices if settings.SENDS_MAIL and addresses[notice.user_id]]
    for notice in mailed:
        notice.mail, notice.batch = Mail.WAITING, batch
    Notice.objects.bulk_create(notices, ignore_conflicts=True)
    if mailed:
        job_enqueue(MAIL_JOB, key=f"{MAIL_JOB}:{batch}", payload={"batch": str(batch)})


def notices_withdraw(key_prefix: str, readers: Iterable[User | int] | None = None) -> None:
    """Take back what is no longer true, and any e-mail of it that has not left."""
    notices = Notice.objects.filter(key__startswith=key_prefix)
    (notices if readers is None else notices.filter(user__in=readers)).delete()


def notices_lapse(*key_prefixes: str) -> None:
    """Events have overtaken these. They stay in the inbox, as read, and are no longer mailed."""
    if key_prefixes:
        overtaken = reduce(or_, (Q(key__startswith=prefix) for prefix in key_prefixes))
        notices_read(Notice.objects.filter(overtaken))


def notices_read(notices: QuerySet[Notice]) -> int:
    """Mark them as read. Returns how many were unread."""
    return notices.filter(read_at=None).update(read_at=timezone.now())


def one_line(text: object) -> str:
    return Truncator(" ".join(str(text).split())).chars(LONGEST_LINE)[:LONGEST_LINE]


def _notice(message: Message, user_id: int) -> Notice:
    return Notice(
        user_id=user_id,
        kind=Kind(message.kind),
        key=message.key,
        about=one_line(message.about),
        title=one_line(message.title),
        body=Truncator(message.body).chars(LONGEST_BODY),
        url=message.url,
        due_at=message.due_at,
    )
