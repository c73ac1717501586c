"""Going back to the start of a turn. Nothing is deleted: the abandoned line stays readable."""

from django.db import transaction

from accounts.models import User
from battles.services import battle_abandon
from campaign.bulletins.telling import rollback_tell
from campaign.logistics import ledger
from campaign.war import hooks
from campaign.war.announcements import rules_announce
from campaign.war.checkpoints import checkpoint_restore, checkpoint_restore_parts
from campaign.war.models import Campaign, Engagement, Rollback, Turn
from campaign.war.turns import campaign_lock
from core.errors import RefusedError
from jobs.models import State
from jobs.selectors import jobs_in_scope
from jobs.services import job_cancel

LONGEST_REASON = 300


@transaction.atomic
def campaign_roll_back(to: Turn, *, reason: str, by: User) -> Turn:
    """Open `to` again under a new timeline, and give the turn that takes its place."""
    campaign = to.campaign
    campaign_lock(campaign)
    to.refresh_from_db()
    reason = reason.strip()
    _check(to, reason)
    undone = list(campaign.turns.filter(abandoned=False, number__gte=to.number).only("uuid"))
    Turn.objects.filter(pk__in=[turn.pk for turn in undone]).update(abandoned=True)
    campaign.timeline += 1
    campaign.status, campaign.ending = Campaign.Status.RUNNING, ""
    campaign.save(update_fields=["timeline", "status", "ending"])
    turn = campaign.turns.create(
        number=to.number,
        timeline=campaign.timeline,
        rung=to.rung,
        settings=to.settings,
        checkpoint=to.checkpoint,
    )
    Rollback.objects.create(turn=turn, reason=reason, by=by)
    checkpoint_restore(campaign, to.checkpoint)
    ledger.entries_reverse(undone, turn, by)

    why = f"The umpire rolled the campaign back to turn {turn.number}: {reason}"
    for engagement in Engagement.objects.filter(turn__in=undone).select_related("battle"):
        battle_abandon(engagement.battle, why)
    timelines = [str(each.uuid) for each in undone]
    for job in jobs_in_scope(campaign.scope).filter(timeline__in=timelines, state=State.FAILED):
        job_cancel(job, why)
    checkpoint_restore_parts(turn)
    rollback_tell(turn, undone, why)
    rules_announce(turn, turn.rules, campaign.rules)  # a later change now comes sooner
    if campaign.has_map:
        hooks.map_war().reopen(turn)
    hooks.results_changed(campaign)
    return turn


def _check(to: Turn, reason: str) -> None:
    if to.abandoned:
        raise RefusedError(
            "stale_turn", "That turn has already been rolled back.", "turn", status=409
        )
    if to.number == 0:
        raise RefusedError("before_the_war", "A campaign goes back to turn 1 at most.", "turn")
    if not 0 < len(reason) <= LONGEST_REASON:
        message = f"Give the players a reason, in {LONGEST_REASON} characters at most."
        raise RefusedError("no_reason", message, "reason")
