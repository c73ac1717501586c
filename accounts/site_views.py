"""The administrator's pages of people, and everyone's list of the invitations they made."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import invitations, passwords, services
from accounts.access import require_administrator, signed_in
from accounts.forms import SiteInvitationForm
from core.pages import page_of, posted

PAGE_SIZE = 50


def link_to(request: HttpRequest, path: str) -> str:
    """An address that works on someone else's phone."""
    site = (settings.SITE_URL or settings.LAN_URL).rstrip("/")
    return site + path if site else request.build_absolute_uri(path)


def people(request: HttpRequest) -> HttpResponse:
    require_administrator(signed_in(request))
    search = request.GET.get("q", "").replace("\0", "").strip()
    context = {
        "page": page_of(request, services.people(search), PAGE_SIZE),
        "search": search,
        "invitation_only": services.is_invitation_only(),
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "accounts/people.html", context)


@never_cache
def person(request: HttpRequest, uuid: UUID) -> HttpResponse:
    administrator = require_administrator(signed_in(request))
    user, link = get_object_or_404(services.people(), uuid=uuid), ""
    if request.method == "POST":
        link = link_to(request, passwords.password_link_issue(user, by=administrator))
    return render(request, "accounts/person.html", {"person": user, "link": link})


@require_POST
def role(request: HttpRequest, uuid: UUID) -> HttpResponse:
    administrator = require_administrator(signed_in(request))
    user = get_object_or_404(services.people(), uuid=uuid)
    services.administrator_set(user, is_staff="is_staff" in request.POST)
    now = "now" if user.is_staff else "no longer"
    messages.success(request, f"{user} is {now} an administrator.")
    return redirect("home") if user == administrator else redirect("accounts:person", uuid)


@require_POST
def door(request: HttpRequest) -> HttpResponse:
    require_administrator(signed_in(request))
    closed = "invitation_only" in request.POST
    services.door_set(invitation_only=closed)
    messages.success(request, f"Sign-up is now {'by invitation only' if closed else 'open'}.")
    return redirect("accounts:people")


@never_cache
def invitation_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = SiteInvitationForm(posted(request))
    if form.is_valid():
        invitations.site_invite(user, **form.cleaned_data)
        messages.success(request, "Your new link is at the top of the list. Copy it, and send it.")
        return redirect("accounts:invitations")
    kept = invitations.invitations_kept_by(user)
    page = page_of(request, kept, PAGE_SIZE)
    rows = [
        (each, invitations.invitation_state(each), link_to(request, each.get_absolute_url()))
        for each in page
    ]
    return render(request, "accounts/invitations.html", {"form": form, "page": page, "rows": rows})


@require_POST
def revoke(request: HttpRequest, uuid: UUID) -> HttpResponse:
    kept = invitations.invitations_kept_by(signed_in(request))
    invitations.invitation_revoke(get_object_or_404(kept, uuid=uuid))
    messages.success(request, "That link no longer works.")
    return redirect("accounts:invitations")
