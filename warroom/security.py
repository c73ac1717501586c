"""The headers that every response carries, and the visitor's address behind a proxy."""

from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

View = Callable[[HttpRequest], HttpResponseBase]

POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self' data:",  # The API reference keeps its icons in its stylesheet.
    "font-src": "'self'",
    "connect-src": "'self'",
    "manifest-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
HEADERS = {
    "Content-Security-Policy": "; ".join(" ".join(rule) for rule in POLICY.items()),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
}


def headers_middleware(get_response: View) -> View:
    """It comes first, so that static files, SVG and error pages have the policy too."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response

    return middleware


def proxy_middleware(get_response: View) -> View:
    """Makes REMOTE_ADDR the visitor's address, so that nothing else reads a proxy's headers."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if address := _forwarded_for(request):
            request.META["REMOTE_ADDR"] = address
        return get_response(request)

    return middleware


def _forwarded_for(request: HttpRequest) -> str | None:
    """Each proxy adds its caller on the right. Anything further left is the visitor's own word."""
    if not settings.PROXIES:
        return None
    callers = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    try:
        return str(ip_address(callers[-settings.PROXIES].strip()))
    except (IndexError, ValueError):
        return None
