"""The battles that wait for someone, for the home page, in one query and with no replay."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import (
    CharField,
    Exists,
    ExpressionWrapper,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
)
from django.db.models.fields import BooleanField
from django.db.models.functions import Coalesce

from accounts.errands import Errand
from accounts.models import User
from battles import hooks
from battles.models import LIVE, Battle, Proposal, Seat
from battles.referee.ways import page_of
from battles.selectors import battles_seen_by
from core.prepared import Prepared


def battle_errands(user: User) -> Iterator[Errand]:
    for battle in _live_battles.all(user=user.pk):
        if battle.asks and (battle.own_side or battle.umpires):
            text = f"{battle.side_names[battle.asker]} {Proposal.Kind(battle.asks).label}."
            yield Errand(battle, "warn", text, "Answer", battle.get_absolute_url())
        if battle.is_played and battle.own_side in battle.awaited and not battle.lent:
            matter = battle.get_absolute_url()
            yield Errand(battle, "signal", "It is your move.", "Play", page_of(battle), matter)
        if battle.awaits_way and battle.own_side and not (battle.lent or battle.asks):
            text, url = "Choose how it is to be fought.", battle.get_absolute_url()
            yield Errand(battle, "signal", text, "Choose", url, matter=url)


@Prepared
def _live_battles(user: User) -> QuerySet[Any]:
    seat = Seat.objects.filter(battle=OuterRef("pk"), user=user).values("side")[:1]
    sides = [Subquery(seat), *(find(user) for find in hooks.side_finders)]
    umpired = reduce(or_, (lister(user) for lister in hooks.umpire_listers), Q(umpire=user))
    theirs = Proposal.objects.filter(battle=OuterRef("pk"), state=Proposal.State.OPEN)
    theirs = theirs.exclude(side=OuterRef("own_side")).order_by("pk")
    computer = Seat.objects.filter(battle=OuterRef("pk"), side=OuterRef("own_side"), user=None)
    is_umpire = Q(pk__in=Battle.objects.filter(umpired).values("pk"))
    return (
        battles_seen_by(user)
        .filter(status__in=LIVE)
        .annotate(own_side=Coalesce(*sides, Value(""), output_field=CharField()))
        .annotate(
            umpires=ExpressionWrapper(is_umpire, BooleanField()),
            lent=Exists(computer),
            asks=Subquery(theirs.values("kind")[:1]),
            asker=Subquery(theirs.values("side")[:1]),
        )
    )
