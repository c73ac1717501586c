"""How a report tells people that it waits for them: on the battle's page, and at home."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.urls import reverse

from accounts.access import Standing
from accounts.errands import Errand
from accounts.models import User
from battles import hooks
from battles.access import takes_part
from battles.hooks import Panel, Surroundings, Tab
from battles.models import LIVE, Battle, Mode, Seat
from battles.paper.dossier import is_reported
from battles.paper.models import Paperwork, Stage
from core.prepared import Prepared


def surround(battle: Battle, standing: Standing) -> Surroundings:
    tabs = []
    if (
        takes_part(standing)
        and battle.is_live
        and battle.mode in (Mode.REPORT_ONLY, Mode.TABLE_SIDE)
    ):
        tabs.append(Tab("Battle pack", reverse("paper:pack", args=[battle.uuid]), 30))
    if battle.mode == Mode.REPORT_ONLY and (battle.is_live or not battle.digest):
        label = "Result" if battle.is_live else "Paperwork"
        tabs.append(Tab(label, reverse("paper:report", args=[battle.uuid]), 31))
    return Surroundings(tabs=tabs, calls=_calls(battle, standing))


def _calls(battle: Battle, standing: Standing) -> Iterator[Panel]:
    if is_reported(battle):
        paperwork = Paperwork.objects.filter(battle=battle).first()
        context = {
            "paperwork": paperwork,
            "takes_part": takes_part(standing),
            "is_yours": paperwork and _waits_on(paperwork, standing.commands, standing.is_umpire),
        }
        yield Panel("paper/call.html", context)


def _waits_on(paperwork: Paperwork, sides: frozenset[str], is_umpire: bool) -> bool:
    return not sides.isdisjoint(paperwork.awaited) or (is_umpire and paperwork.awaits_umpire)


@Prepared
def _reports_open_to(user: User) -> QuerySet[Any]:
    seat = Subquery(Seat.objects.filter(battle=OuterRef("pk"), user=user).values("side")[:1])
    sides = [seat, *(find(user) for find in hooks.side_finders), Value("")]
    umpired = Battle.objects.filter(
        reduce(or_, (lister(user) for lister in hooks.umpire_listers), Q(umpire=user))
    )
    battles = (
        Battle.objects.filter(status__in=LIVE, mode=Mode.REPORT_ONLY)
        .annotate(side=Coalesce(*sides, output_field=CharField()))
        .annotate(umpires=Exists(umpired.filter(pk=OuterRef("pk"))))
        .filter(~Q(side="") | Q(umpires=True))
        .select_related("paperwork")
        .defer("setup_json", "report_json")
    )
    return battles.order_by("pk")


def report_errands(user: User) -> Iterator[Errand]:
    for battle in _reports_open_to.all(user=user.pk):
        paperwork = getattr(battle, "paperwork", None)
        if paperwork is None or paperwork.stage not in (Stage.WAITING, Stage.DISPUTED):
            if battle.side:
                yield _to_play(battle, paperwork)
        elif _waits_on(paperwork, frozenset({battle.side}), battle.umpires):
            tone = "warn" if paperwork.stage == Stage.DISPUTED else "signal"
            action = "Check it" if battle.side in paperwork.awaited else "Settle it"
            url = reverse("paper:report", args=[battle.uuid])
            yield Errand(battle, tone, paperwork.headline, action, url, battle.get_absolute_url())


def _to_play(battle: Battle, paperwork: Paperwork | None) -> Errand:
    page = battle.get_absolute_url()
    if paperwork and paperwork.opened_at:
        text, url = "Its result has yet to be sent.", reverse("paper:write", args=[battle.uuid])
        return Errand(battle, "signal", text, "Report it", url, matter=page)
    text = "It is to be played on paper. Print your pack, and report the result afterwards."
    return Errand(battle, "signal", text, "Print or report", page, matter=page)
