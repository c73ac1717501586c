"""Bringing forces into a war."""

from django.db import transaction

from campaign.forces.models import Force
from campaign.forces.ready_made import ReadyMade, force_fill, ready_made_forces
from campaign.forces.rosters import Survey
from campaign.forces.selectors import next_key
from campaign.logistics import phases
from campaign.war import hooks
from campaign.war.models import Campaign, Faction
from campaign.war.turns import campaign_lock, require_mustering
from core.errors import RefusedError
from rules.forces.audit import Check


def ready_made_named(campaign: Campaign, key: str) -> ReadyMade:
    forces = ready_made_forces(campaign.ruleset)
    if key.lower() not in forces:
        message = f'There is no ready-made force "{key}". Choose from: {", ".join(forces)}.'
        raise RefusedError("no_such_force", message, "force")
    return forces[key.lower()]


@transaction.atomic
def force_muster(faction: Faction, source: ReadyMade, *, replacing: bool = True) -> Force:
    """Give a faction a ready-made force, approved, in place of any chosen before or beside it."""
    campaign = faction.campaign
    campaign_lock(campaign)
    require_mustering(campaign)
    if source.points > campaign.points_limit:
        limit = campaign.points_limit
        message = f"That force is worth {source.points:,} points, and the limit is {limit:,}."
        raise RefusedError("over_the_limit", message, "force")
    built = faction.forces.filter(status=Force.Status.APPROVED, owner__isnull=False)
    if built.count() >= max(1, faction.memberships.count()):
        message = f"{faction} has its own force. Withdraw that first, to take a ready-made one."
        raise RefusedError("already_armed", message, "force", status=409)
    if replacing:
        faction.forces.filter(owner=None).delete()
    force = faction.forces.create(
        name=faction.name,
        ruleset=campaign.ruleset,
        key=next_key("f", faction.forces.values_list("key", flat=True)),
        status=Force.Status.APPROVED,
    )
    force_fill(force, source, campaign.seed)
    _check_technology(force)
    return force


def _check_technology(force: Force) -> None:
    survey = Survey(force)
    if survey.terms.limits.banned or survey.terms.banned_munitions:
        for finding in survey.audit.findings:
            if finding.check is Check.TECHNOLOGY:
                message = f"That force breaks the campaign's limits. {finding.message}"
                raise RefusedError("banned_technology", message, "force")


@transaction.atomic
def force_commission(force: Force) -> None:
    """Issue an approved force's stores and open its units' histories, once.

    Before the war starts this does nothing, since `campaign_start` commissions every force.
    """
    faction = force.faction
    assert faction is not None
    turn = campaign_lock(faction.campaign)
    if not faction.campaign.is_running:
        return
    if faction.campaign.has_map:
        hooks.map_war().deploy(turn, faction)
    phases.force_stock(turn, force)
