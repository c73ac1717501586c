"""The umpire's page for the webhook."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.access import Role
from campaign.bulletins import webhook
from campaign.bulletins.models import LONGEST_URL
from campaign.war.access import find_campaign
from core.pages import posted, refusals_on


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Webhook address",
        max_length=LONGEST_URL,
        widget=forms.URLInput({"autocomplete": "off"}),
        help_text="Whoever has it can post to your channel, so it is never shown again.",
    )


@sensitive_post_parameters()
def page(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, standing = find_campaign(request, slug, Role.UMPIRE)
    form = WebhookForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            webhook.webhook_set(campaign, form.cleaned_data["url"])
            messages.success(request, "The webhook is saved. Look for a greeting in the channel.")
            return redirect("bulletins:webhook", slug)
    context = {"campaign": campaign, "standing": standing, "form": form}
    return render(
        request, "bulletins/webhook.html", context | {"hook": webhook.webhook_of(campaign)}
    )


@require_POST
def trial(request: HttpRequest, slug: str) -> HttpResponse:
    webhook.webhook_try(find_campaign(request, slug, Role.UMPIRE)[0])
    messages.success(request, "A test is on its way to the channel.")
    return redirect("bulletins:webhook", slug)


@require_POST
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    webhook.webhook_remove(find_campaign(request, slug, Role.UMPIRE)[0])
    messages.success(request, "The webhook is forgotten, and nothing more is posted.")
    return redirect("bulletins:webhook", slug)
