"""The home page: what is waiting for me."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import signed_in
from accounts.errands import errands_of
from campaign.war.selectors import latest_reports, memberships_of

REPORTS_SHOWN = 5
CAMPAIGNS_SHOWN = 6


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "errands": errands_of(user),
        "memberships": memberships_of(user)[:CAMPAIGNS_SHOWN],
        "reports": latest_reports(user)[:REPORTS_SHOWN],
    }
    return render(request, "home.html", context)
