"""Inside the site's processes: each job and writing request stops where the saboteur asks.

It changes nothing that they do. It only counts their SQL statements, and waits to be killed.
"""

import json
import os
import socket
import threading
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.urls import resolve

from jobs import dispatch, runner
from tests.faults.plan import AT_MESSAGE

_here = threading.local()


class Wire:
    def __init__(self, line, label, identity):
        self._line, self.statements = line, 0
        self.at = self._say(label=label, identity=identity, pid=os.getpid())

    def __call__(self, execute, *statement):
        self.statements += 1
        if self.statements == self.at:
            self.trip("inside a transaction" if connection.in_atomic_block else "between them")
        return execute(*statement)

    def trip(self, moment):
        if self.at:
            self.at = self._say(moment=moment)

    def end(self):
        self.trip("after the last commit")
        self._say(statements=max(self.statements, 1))

    def _say(self, **message):
        self._line.send(json.dumps(message).encode())
        return int(self._line.recv(20) or 0)


@contextmanager
def _watched(label, identity):
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as line:
        line.connect(settings.SABOTEUR)
        _here.wire = wire = Wire(line, label, identity)
        try:
            with connection.execute_wrapper(wire):
                yield
            wire.end()
        finally:
            _here.wire = None


def middleware(get_response):
    def watched(request):
        if request.method == "GET":
            return get_response(request)
        with _watched(resolve(request.path).view_name, request.headers["X-Request-Id"]):
            return get_response(request)

    return watched


def install(address):
    attempt, send = runner.job_attempt, dispatch.send

    def watched_attempt(run):
        with _watched(run.job.kind, run.job.pk):
            attempt(run)

    def watched_send(job_id, queue):
        if (wire := getattr(_here, "wire", None)) and wire.at == AT_MESSAGE:
            wire.trip("between a commit and its message")
        return send(job_id, queue)

    runner.job_attempt, dispatch.send = watched_attempt, watched_send
    settings.SABOTEUR = address
    settings.MIDDLEWARE = [f"{__name__}.middleware", *settings.MIDDLEWARE]
