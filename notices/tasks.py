"""The jobs that send e-mail.

Sending and recording cannot be one transaction. A crash between them sends that letter again.
"""

from collections.abc import Callable

from django.core.mail import EmailMessage
from django.utils import timezone

from accounts.models import User
from jobs import registry
from jobs.lease import LaterError, Run, StaleError
from jobs.models import Queue
from notices import letters
from notices.models import Mail, Notice, Postbox
from notices.postbox import LETTER_JOB, Letter, postbox_of
from notices.services import MAIL_JOB
from notices.smtp import LetterRefusedError, mail_server

MOST_ATTEMPTS = 30  # about three and a half hours

Send = Callable[[EmailMessage], None]


def register_jobs() -> None:
    jobs = {MAIL_JOB: ("E-mail some notices", _mail), LETTER_JOB: ("Send an e-mail", _letter)}
    for kind, (title, compute) in jobs.items():
        registry.register(
            kind,
            title=title,
            compute=compute,
            commit=lambda run, result: None,
            queue=Queue.LONG,  # A slow mail server must not hold up a battle.
            max_attempts=MOST_ATTEMPTS,
        )


def _mail(run: Run) -> None:
    waiting = Notice.objects.filter(batch=run.payload["batch"], mail=Mail.WAITING)
    with mail_server() as send:
        for pk in list(waiting.order_by("pk").values_list("pk", flat=True)):
            # Fetched one by one, since each may be read or withdrawn while the others go.
            if notice := waiting.select_related("user__postbox").filter(pk=pk).first():
                outcome = Mail.NONE
                if _is_wanted(notice):
                    outcome = _deliver(run, send, notice.user, letters.notice_letter(notice))
                with run.saving():
                    waiting.filter(pk=pk).update(mail=outcome)
    if waiting.exists():
        raise LaterError("The mail server has put off some of the letters.")


def _is_wanted(notice: Notice) -> bool:
    is_stale = notice.read_at or (notice.due_at and notice.due_at <= timezone.now())
    is_muted = notice.kind in postbox_of(notice.user).muted
    return bool(notice.user.email) and not is_stale and not is_muted


def _letter(run: Run) -> None:
    user = User.objects.filter(uuid=run.payload["user"], is_active=True).first()
    letter = _written(Letter(run.payload["letter"]), user) if user else None
    if user is None or letter is None:
        raise StaleError("There is no address to write to.")
    with mail_server() as send:
        if _deliver(run, send, user, letter) is Mail.WAITING:
            raise LaterError("The mail server has put the letter off.")


def _written(letter: Letter, user: User) -> EmailMessage | None:
    """Links are made only now, so that no job's row holds one."""
    if letter is Letter.CONFIRM:
        address = postbox_of(user).new_address
        return letters.confirming_letter(user, address) if address else None
    if not user.email:
        return None
    if letter is Letter.PASSWORD:
        return letters.password_letter(user)
    return letters.trial_letter(user, timezone.now())


def _deliver(run: Run, send: Send, user: User, letter: EmailMessage) -> Mail:
    try:
        send(letter)
    except LetterRefusedError as refusal:
        if not refusal.is_final:
            return Mail.WAITING
        with run.saving():
            Postbox.objects.update_or_create(user=user, defaults={"trouble": str(refusal)})
        return Mail.REFUSED
    if postbox_of(user).trouble:
        with run.saving():
            Postbox.objects.filter(user=user).update(trouble="")
    return Mail.SENT
