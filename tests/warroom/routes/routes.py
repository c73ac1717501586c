"""Every route of the site, and the methods that it answers."""

import re
from dataclasses import dataclass

from django.urls import get_resolver

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    view: object

    @property
    def is_api(self):
        return self.name.startswith("api:")

    @property
    def template(self):
        """As OpenAPI writes it: `/api/v1/units/{uuid}/`."""
        return "/" + PARAMETER.sub(r"{\1}", self.pattern)

    @property
    def methods(self):
        if not self.is_api:
            return ["GET", "POST"]
        every = ("GET", "POST", "PUT", "PATCH", "DELETE")
        return [method for method in every if hasattr(self.view.cls, method.lower())]


def routes(patterns=None, namespace="", prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, inner, pattern)
        else:
            yield Route(namespace + each.name, pattern, each.callback)
