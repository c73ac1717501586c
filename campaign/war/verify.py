"""Everything about a campaign that does not add up."""

from collections.abc import Iterator

from django.db import transaction

from battles.models import Status
from campaign.history.verify import history_faults
from campaign.logistics.verify import ledger_faults
from campaign.war import hooks
from campaign.war.lineup import FIXTURE
from campaign.war.models import Campaign, Engagement
from campaign.war.tasks import aftermath_key
from campaign.war.turns import campaign_lock
from jobs.models import UNFINISHED
from jobs.selectors import jobs_in_scope


@transaction.atomic
def campaign_faults(campaign: Campaign) -> list[str]:
    """Sentences that name the campaign. It is held still meanwhile, so a site may be running."""
    campaign_lock(campaign)
    faults = [*ledger_faults(campaign), *history_faults(campaign), *_report_faults(campaign)]
    if campaign.has_map:
        faults += hooks.map_war().faults(campaign)
    return [f'Campaign "{campaign}": {fault}' for fault in faults]


def _report_faults(campaign: Campaign) -> Iterator[str]:
    queued = {
        *jobs_in_scope(campaign.scope).filter(state__in=UNFINISHED).values_list("key", flat=True)
    }
    engagements = Engagement.objects.filter(turn__campaign=campaign, turn__abandoned=False)
    for engagement in engagements.select_related("battle").iterator():
        battle = engagement.battle
        if engagement.applied_at:
            applied = engagement.effects.count()
            due = sum(not unit.key.startswith(FIXTURE) for unit in battle.setup.units)
            if applied != due:
                yield f"The report of {engagement} reached {applied} of its {due} units."
        elif battle.status == Status.FINISHED and aftermath_key(engagement) not in queued:
            yield f"The report of {engagement} has not been applied."
