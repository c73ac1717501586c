from django.http import Http404, HttpRequest

from accounts.access import signed_in


def require_operator(request: HttpRequest) -> None:
    if not signed_in(request).is_staff:
        raise Http404
