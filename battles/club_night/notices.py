"""A club night on the battle's page, and among the errands of those who have yet to agree."""

from collections.abc import Iterator
from typing import Any

from django.db.models import CharField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.formats import date_format

from accounts.access import Standing
from accounts.errands import Errand
from accounts.models import User
from battles import hooks
from battles.access import takes_part
from battles.club_night.forms import PlanForm
from battles.club_night.models import Plan
from battles.club_night.services import GRACE, is_for_people, standing_plans
from battles.hooks import Panel, Surroundings
from battles.models import LIVE, Battle, Seat
from core.prepared import Prepared


def surround(battle: Battle, standing: Standing) -> Surroundings | None:
    return Surroundings(asides=_asides(battle, standing)) if is_for_people(battle) else None


def _asides(battle: Battle, standing: Standing) -> Iterator[Panel]:
    context = plan_context(battle, standing)
    if context["agreed"] or context["form"]:
        yield Panel("club_night/aside.html", context)


def plan_context(battle: Battle, standing: Standing, data: Any = None) -> dict[str, Any]:
    plans = standing_plans(battle)
    agreed, proposed = plans.get(Plan.State.AGREED), plans.get(Plan.State.PROPOSED)
    if not takes_part(standing):
        return {"agreed": agreed, "form": None}
    return {
        "agreed": agreed,
        "proposed": proposed,
        "awaited": [battle.side_names[side] for side in proposed.awaited] if proposed else [],
        "may_agree": proposed and not standing.commands.isdisjoint(proposed.awaited),
        "form": PlanForm(battle, proposed or agreed, data),
    }


@Prepared
def _plans_put_to(user: User) -> QuerySet[Any]:
    seat = Subquery(Seat.objects.filter(battle=OuterRef("pk"), user=user).values("side")[:1])
    sides = [seat, *(find(user) for find in hooks.side_finders), Value("")]
    side = Coalesce(*sides, output_field=CharField())
    own_side = Battle.objects.filter(pk=OuterRef("battle")).annotate(side=side).values("side")
    plans = (
        Plan.objects.filter(state=Plan.State.PROPOSED, battle__status__in=LIVE)
        .annotate(side=Subquery(own_side))
        .exclude(side="")
        .select_related("battle", "proposer")
        .defer("battle__setup_json", "battle__report_json")
    )
    return plans.order_by("starts_at")


def plan_errands(user: User) -> Iterator[Errand]:
    for plan in _plans_put_to.all(user=user.pk):
        is_to_come = plan.starts_at > timezone.now() - GRACE
        if is_to_come and plan.side in plan.awaited and is_for_people(plan.battle):
            when = date_format(timezone.localtime(plan.starts_at), r"l j F \a\t H:i")
            url = f"{plan.battle.get_absolute_url()}#club-night"
            yield Errand(plan.battle, "info", f"{plan.proposer} proposes {when}.", "Answer", url)
