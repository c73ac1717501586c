"""What pages share: bound forms, paging, downloads, and showing a service's refusal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh

from core.errors import RefusedError


def posted(request: HttpRequest) -> Any:
    """What to bind a form to. A POST with no fields at all still binds it."""
    return request.POST if request.method == "POST" else None


def page_of(request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def attachment(content: bytes | str, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Turn a refusal into an error on the form, so the page comes back with what was typed.

    if form.is_valid():
        with refusals_on(form):
            return redirect(campaign_create(**form.cleaned_data))
    return render(request, "war/create.html", {"form": form})
    """
    try:
        yield
    except RefusedError as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no form caught as a message, on the page whose button was pressed."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, RefusedError):
            return None
        if request.method != "POST":
            return render(request, "refused.html", {"refusal": error}, status=error.status)
        messages.error(request, error.message)
        if request.headers.get("HX-Request"):
            return HttpResponseClientRefresh()
        back = request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(back, allowed_hosts={request.get_host()})
        return HttpResponseRedirect(back if is_ours else "/")
