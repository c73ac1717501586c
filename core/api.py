"""The API's one error shape."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from rest_framework import exceptions
from rest_framework.response import Response

from core.errors import RefusedError

IDEMPOTENCY_KEY = "Idempotency-Key"
IDEMPOTENCY_KEY_PATTERN = "[!-~]{1,200}"


def is_for_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def error_body(code: str, message: str, field: str | None = None) -> dict[str, Any]:
    problem = {"code": code, "message": message, "field": field}
    return {**problem, "problems": [problem]}


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views import the gateway as they load, and the gateway imports this module.
    from rest_framework import views

    if isinstance(error, RefusedError):
        return Response(error_body(error.code, error.message, error.field), status=error.status)
    if isinstance(error, Http404):
        # One wording, so that what is hidden cannot be told from what does not exist.
        error = exceptions.NotFound()
    elif isinstance(error, PermissionDenied):
        error = exceptions.PermissionDenied(*error.args[:1])
    response = views.exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        problems = list(_problems(error.detail, ()))
        response.data = {**problems[0], "problems": problems}
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's 404, so that a mistyped API address is answered in JSON too."""
    if is_for_api(request):
        return JsonResponse(error_body("not_found", "Not found."), status=404)
    return defaults.page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_api(request):
        message = "The request was damaged or too large, or named a host that is not this site."
        return JsonResponse(error_body("bad_request", message), status=400)
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_for_api(request):
        message = "The fault is in Warroom, and it is in the server’s log."
        return JsonResponse(error_body("server_error", message), status=500)
    return defaults.server_error(request)


def _problems(detail: Any, path: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    """Flatten nested validation errors, naming each field like `units.2.name`."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _problems(inner, path if name == "non_field_errors" else (*path, str(name)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _problems(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield {"code": detail.code, "message": str(detail), "field": ".".join(path) or None}
