"""The inbox, the choices about e-mail, and the pages behind the links in a letter."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from accounts.throttle import address_of
from core.pages import page_of, posted, refusals_on
from notices import forms, postbox
from notices.services import notices_read

PAGE_SIZE = 30


def inbox(request: HttpRequest) -> HttpResponse:
    page = page_of(request, signed_in(request).notices.all(), PAGE_SIZE)
    return render(request, "notices/inbox.html", {"page": page})


@require_POST
def open_notice(request: HttpRequest, uuid: UUID) -> HttpResponse:
    notices = signed_in(request).notices
    notice = notices.filter(uuid=uuid).first()
    if notice is None:  # It may have been withdrawn since the page was drawn.
        return redirect("notices:inbox")
    notices_read(notices.filter(pk=notice.pk))
    return redirect(notice.url or "notices:inbox")


@require_POST
def read_up_to(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """What has come since the page was drawn stays unread."""
    notices = signed_in(request).notices
    if newest := notices.filter(uuid=uuid).first():
        notices_read(notices.filter(pk__lte=newest.pk))
    return redirect("notices:inbox")


@sensitive_post_parameters()
def email(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    box = postbox.postbox_of(user)
    form = forms.AddressForm(posted(request), initial={"address": box.new_address or user.email})
    if form.is_valid():
        with refusals_on(form):
            postbox.address_set(user, **form.cleaned_data)
            messages.success(request, "That is saved.")
            return redirect("notices:email")
    context = {
        "form": form,
        "kinds": forms.KindsForm(initial={"kinds": postbox.kinds_wanted(user)}),
        "postbox": box,
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "notices/email.html", context)


@require_POST
def kinds(request: HttpRequest) -> HttpResponse:
    postbox.kinds_choose(signed_in(request), request.POST.getlist("kinds"))
    messages.success(request, "Your choices have been saved.")
    return redirect("notices:email")


@require_POST
def trial(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    postbox.trial_send(user)
    messages.success(request, f"A test is on its way to {user.email}.")
    return redirect("notices:email")


@login_not_required
@never_cache
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners open links."""
    if request.method == "POST":
        postbox.address_confirm(token)
    user, address = postbox.address_in(token)
    return render(request, "notices/confirm.html", {"person": user, "address": address})


@csrf_exempt  # A mail program's own button posts here. The link's signature is the proof.
@login_not_required
@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        postbox.unsubscribe(token, everything="everything" in request.POST)
    user, kind = postbox.subscription_in(token)
    context = {"kind": kind, "wanted": postbox.kinds_wanted(user)}
    return render(request, "notices/unsubscribe.html", context)


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = forms.ForgottenForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            postbox.password_link_ask(form.cleaned_data["name"], address=address_of(request))
            messages.success(request, "If that account has an address, a link is on its way.")
            return redirect("notices:forgotten")
    context = {"form": form, "sends_mail": settings.SENDS_MAIL}
    return render(request, "notices/forgotten.html", context)
