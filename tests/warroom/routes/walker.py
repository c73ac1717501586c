"""Makes one request, notes what it wrote, and takes that back."""

import io
import re
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from django.db import connection, transaction
from django.test import Client

from core.errors import RefusedError

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(\w+)"')
SAVEPOINT = re.compile(r'(ROLLBACK TO )?SAVEPOINT "(\w+)"')
HANDLER = Client().handler  # shared, or every visit would set the middleware up again


@dataclass(frozen=True)
class Visit:
    status: int
    text: str  # the headers, the body and any message left for the next page
    written: set  # the tables
    is_refused: bool
    queries: list


class Writes:
    """The tables written to, less what a transaction rolled back, and every query."""

    def __init__(self):
        self.tables, self.marks, self.queries = [], {}, []

    def __call__(self, execute, sql, parameters, many, context):
        if "SAVEPOINT" not in sql:
            self.queries.append(sql)
        result = execute(sql, parameters, many, context)
        if savepoint := SAVEPOINT.match(sql):
            if savepoint[1]:
                del self.tables[self.marks[savepoint[2]] :]
            else:
                self.marks[savepoint[2]] = len(self.tables)
        elif (write := WRITE.match(sql)) and write[1] != "django_session":
            found_nothing = sql.startswith("DELETE") and not context["cursor"].rowcount
            self.tables += [] if found_nothing else [write[1]]
        return result


@contextmanager
def refusals():
    """Their statuses. A page shows a refusal as a message, and answers as usual."""
    made, make = [], RefusedError.__init__

    def noted(refusal, *arguments, **options):
        make(refusal, *arguments, **options)
        made.append(refusal.status)

    with patch.object(RefusedError, "__init__", noted):
        yield made


def visit(cookies, method, address, body, *, as_json, headers=None):
    client, writes = Client(headers=headers), Writes()
    client.handler = HANDLER
    client.cookies.load(cookies)
    with transaction.atomic():
        with connection.execute_wrapper(writes), refusals() as refused:
            how = {"content_type": "application/json"} if as_json and method != "GET" else {}
            answer = getattr(client, method.lower())(address, body, **how)
            content = answer.getvalue()
        transaction.set_rollback(True)
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    messages = [str(message) for message in getattr(answer.wsgi_request, "_messages", ())]
    text = "\n".join([str(answer.headers), content.decode(errors="replace"), *messages])
    to_sign_in = answer.get("Location", "").startswith("/sign-in/")
    is_forbidden = method != "GET" and 403 in refused
    is_refused = to_sign_in or is_forbidden or answer.status_code in {401, 403, 404, 405}
    return Visit(answer.status_code, text, set(writes.tables), is_refused, writes.queries)
