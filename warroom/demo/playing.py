"""What both demo wars share."""

from collections.abc import Callable

from campaign.forces.models import Force
from campaign.war.models import Campaign
from campaign.war.services import campaign_fight
from jobs.models import Job
from jobs.waiting import jobs_wait
from rules.campaign.settings import Settings
from rules.engine.setup import Posting
from rules.engine.troops import Quality

# The computer fights to the last tank, so its wars need deeper pockets than people's do.
DEEP_POCKETS = Settings(income=1200, income_after_loss=1400)


def battle_play(campaign: Campaign, on_poll: Callable[[Job], object] | None = None) -> None:
    """Fight the next battle, and wait until a worker has applied its report."""
    campaign_fight(campaign)
    jobs_wait(campaign.scope, on_poll)
    campaign.refresh_from_db()


def force_season(force: Force, settings: Settings) -> None:
    """Give a force a past, before its war starts: its line units are close to promotion."""
    line = force.units.filter(is_command=False, posting=Posting.TABLE, quality=Quality.REGULAR)
    for number, unit in enumerate(line):
        if number % 2:
            unit.experience = settings.regular_threshold - 1
        else:
            unit.quality, unit.experience = Quality.GREEN, settings.green_threshold - 1
        unit.save(update_fields=["quality", "experience"])
