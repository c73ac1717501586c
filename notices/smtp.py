"""Handing letters to the mail server, and reading its answers."""

import smtplib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from core.errors import RefusedError
from jobs.lease import LaterError, StaleError

PERMANENT = 500


class LetterRefusedError(Exception):
    """The server turned down one letter. Others may still go."""

    def __init__(self, code: int) -> None:
        super().__init__(f"The mail server refused the letter, with code {code}.")
        self.is_final = code >= PERMANENT


@contextmanager
def mail_server() -> Iterator[Callable[[EmailMessage], None]]:
    """Gives a way to send, over one connection that is opened for the first letter."""
    if not settings.SENDS_MAIL:
        raise StaleError("This site no longer sends e-mail.")
    connection = get_connection()

    def send(letter: EmailMessage) -> None:
        with _answers_read():
            try:
                connection.open()
            except UnicodeError:  # no fault of this letter's, which must not be given up
                raise _misconfigured("can be given only ASCII names and passwords") from None
            connection.send_messages([letter])

    try:
        yield send
    finally:
        with suppress(OSError):
            connection.close()


@contextmanager
def _answers_read() -> Iterator[None]:
    try:
        yield
    except smtplib.SMTPRecipientsRefused as error:
        raise LetterRefusedError(min(code for code, _ in error.recipients.values())) from None
    except smtplib.SMTPDataError as error:
        raise LetterRefusedError(error.smtp_code) from None
    except smtplib.SMTPResponseException as error:
        if error.smtp_code < PERMANENT:
            raise LaterError(f"The mail server is busy (code {error.smtp_code}).") from None
        raise _misconfigured(f"refuses this site (code {error.smtp_code})") from None
    except smtplib.SMTPNotSupportedError:
        raise _misconfigured("lacks the encryption or the sign-in that is asked for") from None
    except OSError as error:
        raise LaterError(f"The mail server cannot be reached ({type(error).__name__}).") from None
    except ValueError:  # an address that SMTP cannot carry
        raise LetterRefusedError(553) from None


def _misconfigured(how: str) -> RefusedError:
    message = f"The mail server {how}. Check WARROOM_SMTP_URL and WARROOM_MAIL_FROM."
    return RefusedError("mail_refused", message)
