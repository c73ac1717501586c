"""Talking to a real site over HTTP, on one kept connection."""

import json
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlencode

BROKEN = (OSError, HTTPException)


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes

    def json(self):
        return json.loads(self.body)


class Caller:
    def __init__(self, port, headers):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = headers

    def call(self, method, path, data=None, *, form=None, headers=None):
        """Raises one of `BROKEN` if no whole answer comes. The next call connects again."""
        headers, body = self._headers | (headers or {}), None
        if form is not None:
            headers["Content-Type"], body = "application/x-www-form-urlencoded", urlencode(form)
        elif data is not None:
            headers["Content-Type"], body = "application/json", json.dumps(data)
        try:
            self._connection.request(method, path, body and body.encode(), headers)
            response = self._connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        except BROKEN:
            self._connection.close()
            raise
