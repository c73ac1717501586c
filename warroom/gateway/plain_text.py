"""Characters that a database cannot hold are refused at the door, whichever database it is."""

import re
from collections.abc import Mapping
from typing import IO, Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin
from rest_framework import parsers
from rest_framework.exceptions import ParseError, ValidationError

MOST_DEPTH = 40
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class PlainAddressMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address holds a null character.")


class JSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            document = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise _too_deep() from None
        _require_storable(document, ())
        return document


def _too_deep() -> ParseError:
    return ParseError(f"JSON may be nested at most {MOST_DEPTH} deep.", "too_deep")


def _require_storable(value: Any, path: tuple[str, ...]) -> None:
    if len(path) > MOST_DEPTH:
        raise _too_deep()
    if isinstance(value, dict):
        for name, inner in value.items():
            _require_storable(name, path)
            _require_storable(inner, (*path, name))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            _require_storable(inner, (*path, str(index)))
    elif isinstance(value, str) and _UNSTORABLE.search(value):
        message = "This holds a null character or half of a Unicode pair."
        raise ValidationError({".".join(path) or "non_field_errors": [message]}, "not_text")
