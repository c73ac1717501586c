"""Who is looking at a war's map, at which turn and through whose eyes. Pages and API share it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts import access
from accounts.access import Standing, signed_in
from accounts.models import User
from campaign.forces.models import CombatGroup
from campaign.history.models import Bulletin
from campaign.theatre.knowledge import KnownWar, war_in_full
from campaign.theatre.models import GivenOrder, Readiness
from campaign.theatre.orders import is_late
from campaign.theatre.rosters import groups_on_map
from campaign.war.models import Campaign, Faction, Membership, Schedule, Turn
from core.prepared import Prepared

NEWS = ("bulletins_told", "players_ready", "orders_given", "last_order_at")  # from `_news`


@dataclass
class Viewing:
    """`query` may name a `turn`, the `line` that it was on, and a faction to look `as`."""

    user: User
    standing: Standing
    now: Turn
    query: Mapping[str, Any]

    @property
    def campaign(self) -> Campaign:
        return self.now.campaign

    @cached_property
    def schedule(self) -> Schedule:
        return getattr(self.campaign, "schedule", None) or Schedule()

    @cached_property
    def turn(self) -> Turn:
        number, line = self._number("turn"), self._number("line")
        if number is None or (number == self.now.number and line in (None, self.now.timeline)):
            return self.now
        which = Q(timeline=line) if line else Q(abandoned=False)
        turn = get_object_or_404(_turns().filter(which, campaign=self.campaign), number=number)
        turn.campaign = self.campaign
        return turn

    @cached_property
    def disguise(self) -> str:
        """The faction through whose eyes someone who may see more has chosen to look."""
        key = str(self.query.get("as", ""))
        if key and not (self.standing.sees(key) or self.campaign.is_finished):
            raise Http404
        return key

    @cached_property
    def war(self) -> KnownWar:
        if not self.disguise:
            return war_in_full(self.turn, self.standing.sides)
        if self.campaign.is_finished:
            get_object_or_404(self.campaign.factions.all(), key=self.disguise)
        return war_in_full(self.turn, {self.disguise}, lifting=False)

    @property
    def is_live(self) -> bool:
        return self.turn is self.now and self.campaign.is_running

    @property
    def is_late(self) -> bool:
        return is_late(self.now, self.schedule)

    @property
    def commands(self) -> str:
        """The faction to whose groups the reader can give orders on this map."""
        return min(self.standing.commands, default="") if self.is_live else ""

    @property
    def stage(self) -> str:
        """It changes when orders that are being written would mean something else."""
        return _digest(self.now.uuid, self.now.phase, self.campaign.status, self.is_late)

    @property
    def cursor(self) -> str:
        """It changes with anything new for this reader, and with nothing that is kept from them."""
        news = (vars(self.now)[name] for name in NEWS)
        clock = self.now.orders_due, self.now.reports_due, self.schedule.paused
        return f"{self.stage}.{_digest(*clock, *news)}"

    def url(self, **query: object) -> str:
        """Of this map, with these changes."""
        kept = {"as": self.disguise} | ({} if self.turn is self.now else address_of(self.turn))
        wanted = {name: value for name, value in (kept | query).items() if value not in ("", None)}
        return self._home + (f"?{urlencode(wanted)}" if wanted else "")

    def faction_commanded(self) -> Faction:
        faction = self.campaign.factions.filter(key__in=self.standing.commands).first()
        if faction is None:
            raise PermissionDenied("Only a faction's players may do that.")
        return faction

    def own_group(self, key: str) -> CombatGroup:
        """Another's group, and one that never was, look the same."""
        groups = groups_on_map(self.campaign).select_related("force__faction")
        return get_object_or_404(groups, key=key, force__faction__key__in=self.standing.commands)

    def faction_of(self, group: CombatGroup) -> Faction:
        """Of a group from `own_group`, with no query."""
        assert group.force.faction is not None
        return group.force.faction

    def turn_seen(self, uuid: UUID | str | None) -> Turn:
        """The one that the reader was looking at, so that a service can refuse a stale request."""
        if not uuid or str(uuid) == str(self.now.uuid):
            return self.now
        try:
            return get_object_or_404(self.campaign.turns.defer("checkpoint"), uuid=UUID(str(uuid)))
        except ValueError:
            raise Http404 from None

    @cached_property
    def _home(self) -> str:
        return self.campaign.get_absolute_url()

    def _number(self, name: str) -> int | None:
        text = str(self.query.get(name, ""))
        if text and not (text.isdecimal() and len(text) < 7):
            raise Http404
        return int(text) if text else None


def address_of(turn: Turn) -> dict[str, object]:
    return {"turn": turn.number, "line": turn.timeline if turn.abandoned else None}


def viewing_of(request: HttpRequest, slug: str) -> Viewing:
    """Of any campaign of which the user is a member."""
    user = signed_in(request)
    now = _present_turn.first(user=user.pk, slug=slug)
    if now is None:
        raise Http404
    return Viewing(user, access.require(user, now.campaign), now, request.GET)


def find_map_war(request: HttpRequest, slug: str) -> Viewing:
    viewing = viewing_of(request, slug)
    if not viewing.campaign.has_map or viewing.campaign.is_mustering:
        raise Http404
    return viewing


@Prepared
def _present_turn(user: User, slug: str) -> QuerySet[Turn]:
    turns = _turns().select_related("campaign__war_map", "campaign__schedule")
    turns = turns.filter(campaign__slug=slug, abandoned=False)
    return turns.annotate(**_news(user)).order_by("-number")[:1]


def _turns() -> QuerySet[Turn]:
    return Turn.objects.select_related("situation", "rollback__by").defer("checkpoint")


def _news(user: User) -> dict[str, Subquery]:
    own = Membership.objects.filter(user=user).exclude(faction=None).values("faction")
    bulletins = Bulletin.objects.filter(Q(faction=None) | Q(faction__in=own), turn=OuterRef("pk"))
    orders = GivenOrder.objects.filter(turn=OuterRef("pk"), group__force__faction__in=own)
    return {
        "bulletins_told": _count(bulletins),
        "players_ready": _count(Readiness.objects.filter(turn=OuterRef("pk"))),
        "orders_given": _count(orders),
        "last_order_at": Subquery(orders.order_by("-given_at").values("given_at")[:1]),
    }


def _count(rows: QuerySet[Any]) -> Subquery:
    count = Func(F("pk"), function="COUNT", output_field=IntegerField())
    return Subquery(rows.order_by().values(count=count))


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
