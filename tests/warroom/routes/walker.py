"""Makes one request, notes what it wrote, and takes that back."""

import io
import re
import zipfile
from dataclasses import dataclass

from django.db import connection, transaction
from django.test import Client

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

    def __call__(self, execute, sql, *arguments):
        if "SAVEPOINT" not in sql:
            self.queries.append(sql)
        if savepoint := SAVEPOINT.match(sql):
            if savepoint[1]:
                del self.tables[self.marks[savepoint[2]] :]
            else:
                self.marks[savepoint[2]] = len(self.tables)
        elif (write := WRITE.match(sql)) and write[1] != "django_session":
            self.tables.append(write[1])
        return execute(sql, *arguments)


def visit(cookies, method, address, body, *, as_json, headers=None):
    client, writes = Client(headers=headers), Writes()
    client.handler = HANDLER
    client.cookies.load(cookies)
    with transaction.atomic():
        with connection.execute_wrapper(writes):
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
    is_refused = to_sign_in or answer.status_code in {401, 403, 404, 405}
    return Visit(answer.status_code, text, set(writes.tables), is_refused, writes.queries)
