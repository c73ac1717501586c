"""The page on which the umpire sets the battles' house rules, and every member reads them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import Role
from battles.house_rules import spelt_out
from campaign.war.access import find_campaign
from campaign.war.house_rules import campaign_set_house_rules, house_rules_on_offer
from campaign.war.models import Campaign
from core.pages import refusals_on
from rules.registry import ruleset_named


class HouseRulesForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, rule in house_rules_on_offer(campaign).items():
            unset = f"Scenario’s (usually {rule.choices[0].label.lower()})"
            self.fields[name] = forms.TypedChoiceField(
                label=rule.label,
                help_text=rule.help,
                choices=[("", unset), *((each.value, each.label) for each in rule.choices)],
                initial=campaign.house_rules.get(name),
                empty_value=None,
                required=False,
            )


def house_rules(request: HttpRequest, slug: str) -> HttpResponse:
    is_post = request.method == "POST"
    campaign, standing = find_campaign(request, slug, *([Role.UMPIRE] if is_post else []))
    form = HouseRulesForm(request.POST if is_post else None, campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            campaign_set_house_rules(campaign, form.cleaned_data)
            messages.success(request, "Saved. They apply to every battle that has not yet begun.")
            return redirect(request.path)
    context = {
        "campaign": campaign,
        "standing": standing,
        "form": form,
        "may_change": standing.is_umpire and not campaign.is_finished,
        "house_rules": spelt_out(ruleset_named(campaign.ruleset), campaign.house_rules),
    }
    return render(request, "war/house_rules.html", context)
