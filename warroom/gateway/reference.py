"""The API's reference: the one part of it that a person reads in a browser."""

from math import ceil
from typing import Any

from django.shortcuts import render
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.exceptions import Throttled


class Reference(SpectacularSwaggerSplitView):
    def handle_exception(self, exc: Exception) -> Any:
        if not isinstance(exc, Throttled):
            return super().handle_exception(exc)
        seconds = ceil(getattr(exc, "wait", None) or 1)
        page = render(self.request._request, "429.html", {"seconds": seconds}, status=429)
        page["Retry-After"] = seconds
        return page
