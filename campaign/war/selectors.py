"""Reading a campaign. Unless one says otherwise, every member may know what it returns."""

from dataclasses import dataclass, replace

from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery, Sum

from accounts.models import User
from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Force
from campaign.war.models import (
    Campaign,
    Engagement,
    Faction,
    Membership,
    Participant,
    Rung,
    Tally,
    Turn,
)
from jobs.models import Job, State
from jobs.selectors import jobs_in_scope
from rules.campaign.ladder import Outcome


@dataclass(frozen=True)
class Score:
    faction: Faction
    wins: int = 0
    draws: int = 0
    losses: int = 0
    victory_points: int = 0
    points_destroyed: int = 0
    points_lost: int = 0

    @property
    def rank(self) -> tuple[int, int]:
        return self.victory_points, self.points_destroyed


def campaigns_of(user: User) -> QuerySet[Campaign]:
    return Campaign.objects.filter(memberships__user=user)


def memberships_of(user: User) -> QuerySet[Membership]:
    """Newest first, each with its campaign's factions and the `turn` that it has reached."""
    turns = Turn.objects.filter(campaign=OuterRef("campaign"), abandoned=False).order_by("-number")
    clock = ("phase", "orders_due", "reports_due")
    return (
        user.memberships.select_related("campaign__schedule", "faction")
        .prefetch_related("campaign__factions")
        .annotate(turn=Subquery(turns.values("number")[:1]))
        .annotate(**{name: Subquery(turns.values(name)[:1]) for name in clock})
        .order_by("-campaign_id")
    )


def factions_of(campaign: Campaign) -> list[Faction]:
    players = Prefetch("memberships", Membership.objects.select_related("user"))
    return list(campaign.factions.prefetch_related(players))


def scores_of(campaign: Campaign, factions: list[Faction] | None = None) -> list[Score]:
    """The leader first: by victory points, then by points destroyed."""
    results = Participant.objects.filter(
        faction__campaign=campaign, engagement__turn__abandoned=False
    ).order_by()
    totals = results.values_list("faction").annotate(
        wins=Count("pk", filter=Q(outcome=Outcome.WIN)),
        draws=Count("pk", filter=Q(outcome=Outcome.DRAW)),
        losses=Count("pk", filter=Q(outcome=Outcome.LOSS)),
        scored=Sum("victory_points"),
        destroyed=Sum("points_destroyed"),
        lost=Sum("points_lost"),
    )
    figures = {row[0]: row[1:] for row in totals}
    scores = [Score(f, *figures.get(f.pk, ())) for f in factions or campaign.factions.all()]
    if campaign.has_map:
        tallies = Tally.objects.filter(turn__campaign=campaign, turn__abandoned=False).order_by()
        held = dict(tallies.values_list("faction").annotate(Sum("territory_points")))
        scores = [
            replace(score, victory_points=score.victory_points + held.get(score.faction.pk, 0))
            for score in scores
        ]
    return sorted(scores, key=lambda score: score.rank, reverse=True)


def rungs_of(campaign: Campaign) -> list[Rung]:
    """With their factions and links filled in, in one query."""
    rungs = list(campaign.rungs.select_related("attacker", "defender").defer("scenario"))
    by_id: dict[int | None, Rung] = {rung.pk: rung for rung in rungs}
    for rung in rungs:
        rung.on_win = by_id.get(rung.on_win_id)
        rung.on_draw = by_id.get(rung.on_draw_id)
        rung.on_loss = by_id.get(rung.on_loss_id)
    return rungs


def engagements_of(campaign: Campaign) -> QuerySet[Engagement]:
    """Newest first, with those that rollbacks abandoned."""
    return _for_lists(Engagement.objects.filter(turn__campaign=campaign, called_off=False))


def failed_jobs(campaign: Campaign) -> QuerySet[Job]:
    return jobs_in_scope(campaign.scope).filter(state=State.FAILED)


def latest_reports(user: User) -> QuerySet[Engagement]:
    seen = Engagement.objects.filter(turn__campaign__memberships__user=user, turn__abandoned=False)
    return _for_lists(seen.exclude(applied_at=None)).select_related("turn__campaign")


def turns_of(campaign: Campaign) -> QuerySet[Turn]:
    """Newest first, without the muster."""
    turns = campaign.turns.filter(number__gt=0).select_related("rung", "rollback__by")
    return turns.defer("checkpoint", "settings", "rung__scenario").order_by("-id")


def _for_lists(engagements: QuerySet[Engagement]) -> QuerySet[Engagement]:
    sides = Prefetch("participants", Participant.objects.select_related("faction"))
    return (
        engagements.select_related("turn", "battle")
        .defer("turn__checkpoint", "turn__settings", "battle__setup_json", "battle__report_json")
        .prefetch_related(sides)
        .order_by("-id")
    )


def strengths_of(factions: list[Faction]) -> list[tuple[Faction, int, int]]:
    """Elements fit to fight, and places to fill. Ask only for factions that the viewer may see."""
    elements = Element.objects.filter(
        unit__force__faction__in=factions, unit__force__status=Force.Status.APPROVED
    )
    counts = elements.values_list("unit__force__faction").annotate(
        fit=Count("pk", filter=Q(status=ElementStatus.FIT)),
        places=Count("pk", filter=Q(status__in=(*ON_STRENGTH, ElementStatus.LOST))),
    )
    found = {faction: (fit, places) for faction, fit, places in counts.order_by()}
    return [(faction, *found[faction.pk]) for faction in factions if faction.pk in found]
