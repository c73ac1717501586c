"""What a campaign adds to the page of one of its battles."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse

from accounts.access import Standing
from battles.hooks import Crumb, Panel, Surroundings
from battles.models import Battle
from campaign.history.models import Effect
from campaign.history.telling import element_story, kills_story
from campaign.war.models import Engagement
from campaign.war.selectors import failed_jobs
from rules.campaign.stores import in_words


@dataclass(frozen=True)
class EffectInWords:
    effect: Effect

    @property
    def elements(self) -> list[str]:
        return [story for e in self.effect.aftermath.elements if (story := element_story(e))]

    @property
    def kills(self) -> str:
        return kills_story(self.effect.aftermath) if self.effect.aftermath.kills else ""

    @property
    def spent(self) -> str:
        return in_words(dict(sorted(self.effect.aftermath.spent.items())))

    @property
    def lost(self) -> str:
        return in_words(dict(sorted(self.effect.aftermath.lost.items())))


def effects_seen(engagement: Engagement, standing: Standing) -> QuerySet[Effect]:
    """Allies who fought as one side see each other's, and everyone an opened battle's."""
    allies = engagement.participants.filter(side__in=standing.sides).values("faction")
    seen = Q(unit__force__faction__key__in=standing.sides) | Q(unit__force__faction__in=allies)
    effects = engagement.effects.filter(seen | Q(engagement__battle__keeps_secrets=False))
    return effects.select_related("unit__force__faction")


def aftermath_context(engagement: Engagement, standing: Standing) -> dict[str, Any]:
    campaign = engagement.turn.campaign
    context = {"engagement": engagement, "campaign": campaign}
    if engagement.applied_at:
        parts = list(engagement.participants.select_related("faction"))
        return {
            **context,
            "effects": [EffectInWords(e) for e in effects_seen(engagement, standing)],
            "parts": [part for part in parts if not part.supporting],
            "captors": [part for part in parts if part.prizes and standing.sees(part.faction.key)],
        }
    failed = failed_jobs(campaign).filter(payload__engagement=str(engagement.uuid))
    return {**context, "has_failed": failed.exists()}


def battle_surroundings(battle: Battle, standing: Standing) -> Surroundings | None:
    engagements = Engagement.objects.select_related("turn__campaign").defer("turn__checkpoint")
    engagement = engagements.filter(battle=battle).first()
    if engagement is None:
        return None
    campaign = engagement.turn.campaign
    crumbs = [
        Crumb("Campaigns", reverse("war:list")),
        Crumb(campaign.name, campaign.get_absolute_url()),
    ]
    if not battle.report_json or (engagement.turn.abandoned and not engagement.applied_at):
        return Surroundings(crumbs)
    stands = engagement.applied_at and campaign.is_running and not engagement.turn.abandoned
    return Surroundings(
        crumbs,
        [Panel("war/aftermath.html", aftermath_context(engagement, standing))],
        asides=[Panel("desk/battle.html", {"campaign": campaign})]
        if stands and standing.is_umpire
        else [],
    )
