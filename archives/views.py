from io import BytesIO
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import signed_in
from archives import transfers
from archives.access import find_subject, find_transfer
from archives.models import Transfer
from archives.package import UPLOADED
from archives.people import seats_offer, vacancies_in
from archives.subjects import subject_of
from core.pages import refusals_on


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Archive", help_text=f"A .warroom file of up to {UPLOADED.megabytes} MB."
    )
    as_copy = forms.BooleanField(
        label="Import it as a copy",
        required=False,
        help_text="For a campaign or league that is already on this site. That one is untouched.",
    )


@never_cache
def archive(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    (subject, frame), user = find_subject(request, kind, slug), signed_in(request)
    if request.method == "POST":
        transfers.export_ask(subject, by=user)
        return redirect(subject.page)
    exports = transfers.transfers_of(user).filter(way=Transfer.Way.EXPORT, scope=subject.scope)
    vacancies = vacancies_in(subject)
    context = {
        "links_lacking": not all(each.invitation for each in vacancies),
        "subject": subject,
        "obstacle": subject.obstacle(user),
        "transfer": exports.first(),
        "vacancies": [(each, each.link(request.build_absolute_uri("/"))) for each in vacancies],
    }
    return render(request, f"archives/{kind}.html", frame | context)


@require_POST
def seats(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    subject, _ = find_subject(request, kind, slug)
    seats_offer(subject, by=signed_in(request), afresh="afresh" in request.POST)
    return redirect(subject.page)


@never_cache
def upload(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusals_on(form):
            return redirect(transfers.import_ask(**form.cleaned_data, by=signed_in(request)))
    return render(request, "archives/import.html", {"form": form})


@never_cache
@require_GET
def transfer(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """It shows the progress, and then leads on to the campaign or league."""
    found, is_poll = find_transfer(request, uuid), "HX-Request" in request.headers
    if not found.is_done:
        page = "archives/progress.html" if is_poll else "archives/transfer.html"
        return render(request, page, {"transfer": found})
    subject = subject_of(found.scope)
    if found.way == Transfer.Way.IMPORT:
        messages.success(request, f"{subject} has arrived, and you are its {subject.keeper}.")
    return HttpResponseClientRedirect(subject.page) if is_poll else redirect(subject.page)


@never_cache
@require_GET
def download(request: HttpRequest, uuid: UUID) -> FileResponse:
    return file_response(find_transfer(request, uuid))


def file_response(export: Transfer) -> FileResponse:
    name, content = transfers.export_fetch(export)
    return FileResponse(
        BytesIO(content),
        as_attachment=True,
        filename=name,
        content_type="application/octet-stream",
        headers={"Cache-Control": "private, no-store"},
    )
