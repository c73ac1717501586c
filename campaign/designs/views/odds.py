from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import signed_in
from campaign.designs.forms import ruleset_choices
from campaign.designs.odds import designs_on_offer, lines_by_column, odds_asked, steps_by_range
from core.errors import RefusedError


@require_safe
def odds(request: HttpRequest) -> HttpResponse:
    """All that was asked is in the address. A value that will not do is named, and left out."""
    user, query, problems = signed_in(request), request.GET.copy(), []
    while True:
        try:
            reckoning = odds_asked(user, query)
            break
        except RefusedError as refusal:
            if query.pop(refusal.field or "", None) is None:
                raise
            problems.append(refusal.message)
    sheet = reckoning.sheet
    context = {
        "reckoning": reckoning,
        "problems": problems,
        "designs": designs_on_offer(user, reckoning),
        "rulesets": ruleset_choices(),
        "exact": bool(query.get("exact")),
        "tables": [
            (table, steps_by_range(table, sheet.unit), lines_by_column(table))
            for table in sheet.tables
        ],
    }
    return render(request, "designs/odds.html", context)
