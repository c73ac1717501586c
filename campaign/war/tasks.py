"""A report is applied by a job of its own, so that a failure never costs the battle."""

from uuid import UUID

from battles.models import Battle
from campaign.war.models import Campaign, Engagement, Turn
from campaign.war.services import report_apply
from jobs.lease import Run, StaleError
from jobs.models import Job
from jobs.services import job_enqueue
from rules.engine.report import Report

AFTERMATH_JOB = "war.aftermath"


def aftermath_key(engagement: Engagement) -> str:
    return f"aftermath:{engagement.uuid}"


def battle_finished(battle: Battle, report: Report) -> None:
    if engagement := Engagement.objects.filter(battle=battle).first():
        job_enqueue(
            AFTERMATH_JOB,
            key=aftermath_key(engagement),
            payload={"engagement": str(engagement.uuid)},
            scope=battle.scope,
            timeline=battle.timeline,
            title=f"Apply the report of {engagement}",
        )


def aftermath_find(run: Run) -> Engagement:
    return Engagement.objects.get(uuid=run.payload["engagement"])


def aftermath_commit(run: Run, engagement: Engagement) -> None:
    if not report_apply(engagement):
        raise StaleError("The report has already been applied.")


def timeline_check(job: Job) -> str | None:
    """A campaign's job names its turn, and is stale once a rollback has abandoned that turn."""
    kind, _, uuid = job.scope.partition(":")
    if kind != "campaign":
        return None
    campaign = Campaign.objects.select_for_update().only("pk").get(uuid=uuid)
    abandoned = Turn.objects.filter(campaign=campaign, uuid=UUID(job.timeline), abandoned=True)
    number = abandoned.values_list("number", flat=True).first()
    return None if number is None else f"The umpire rolled turn {number} back."
