"""A war's webhook. Only the oldest post has a job, so the news arrives in order.

Posting and recording cannot be one transaction. A crash between them posts that message again.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.throttle import Limit, try_count
from campaign.bulletins.models import Post, Webhook
from campaign.war.models import Campaign, Turn
from campaign.war.turns import campaign_lock
from core.errors import RefusedError
from jobs import registry
from jobs.lease import LaterError, Run
from jobs.models import Queue
from jobs.services import job_enqueue
from notices import discord, outbound

POST_JOB = "bulletins.post"
GREETER = "Warroom"  # the title of a greeting, where news has its turn
MOST_ATTEMPTS = 20  # nearly two hours
OLD_NEWS = timedelta(days=1)
TRIALS = 10  # in a quarter of an hour


@dataclass(frozen=True)
class Outcome:
    posted: bool = False
    pause: timedelta = timedelta()
    trouble: str = ""
    stops: bool = False


def webhook_of(campaign: Campaign) -> Webhook | None:
    return Webhook.objects.filter(campaign=campaign).first()


@transaction.atomic
def webhook_set(campaign: Campaign, url: str) -> None:
    """A greeting is posted at once, so that the umpire sees whether it works."""
    url = outbound.url_check(url).url
    campaign_lock(campaign)
    if not Webhook.objects.filter(campaign=campaign, url=url, is_stopped=False).exists():
        webhook_remove(campaign)
        Webhook.objects.create(campaign=campaign, url=url)
        webhook_try(campaign)


@transaction.atomic
def webhook_remove(campaign: Campaign) -> None:
    campaign_lock(campaign)
    # Before its posts, which is the order in which a job locks them.
    Webhook.objects.filter(campaign=campaign).select_for_update().first()
    Webhook.objects.filter(campaign=campaign).delete()


def webhook_try(campaign: Campaign) -> None:
    """While one greeting waits to go, no other joins it."""
    if not Webhook.objects.filter(campaign=campaign, is_stopped=False).exists():
        raise RefusedError("no_webhook", "Give the address of a working webhook first.", status=409)
    try_count(Limit(f"webhook/{campaign.uuid}", TRIALS))
    with transaction.atomic():
        turn = campaign_lock(campaign)
        if not Post.objects.filter(webhook__campaign=campaign, title=GREETER).exists():
            news_post(turn, GREETER, ["This war's public news will be posted here."])


@transaction.atomic(savepoint=False)
def news_post(turn: Turn, title: str, lines: Iterable[str], due_at: datetime | None = None) -> None:
    """`title` is our own words. The lines may be anyone's, and must be no secret."""
    working = Webhook.objects.filter(campaign=turn.campaign_id, is_stopped=False)
    if hook := working.select_for_update().first():
        now = timezone.now()
        hook.posts.filter(created_at__lt=now - OLD_NEWS).delete()
        Post.objects.bulk_create(
            Post(webhook=hook, turn=turn, title=title, page=page, due_at=due_at, created_at=now)
            for page in discord.pages(lines)
        )
        _ask_for_oldest(hook)


def register_job() -> None:
    registry.register(
        POST_JOB,
        title="Post news to a webhook",
        compute=_send,
        commit=_record,
        queue=Queue.LONG,  # A slow host must not hold up a battle.
        max_attempts=MOST_ATTEMPTS,
    )


def _ask_for_oldest(hook: Webhook) -> None:
    if post := hook.posts.first():
        payload = {"post": str(post.uuid), "webhook": str(hook.uuid)}
        job_enqueue(POST_JOB, key=f"post:{post.uuid}", payload=payload, due_at=hook.quiet_until)


def _send(run: Run) -> Outcome:
    posts = Post.objects.select_related("webhook__campaign", "turn").defer("turn__checkpoint")
    post = posts.filter(uuid=run.payload["post"], turn__abandoned=False).first()
    if post is None or (post.due_at and post.due_at <= timezone.now()):
        return Outcome()
    hook, campaign = post.webhook, post.webhook.campaign
    message = discord.message(
        title=post.title,
        page=post.page,
        footer=campaign.name,
        path=campaign.get_absolute_url(),
        due_at=post.due_at,
    )
    try:
        return Outcome(posted=True, pause=discord.execute(hook.url, message))
    except RefusedError as refusal:
        stops = isinstance(refusal, discord.WebhookGoneError) or refusal.field == "url"
        return Outcome(trouble=refusal.message, stops=stops)
    except LaterError as later:
        if run.job.attempts >= MOST_ATTEMPTS:
            return Outcome(trouble=f"{later} A message was given up.", pause=later.pause)
        with run.saving():
            Webhook.objects.filter(pk=hook.pk).update(trouble=f"{later} Warroom will try again.")
        raise


def _record(run: Run, outcome: Outcome) -> None:
    hook = Webhook.objects.select_for_update().filter(uuid=run.payload["webhook"]).first()
    if hook is None:
        return
    now = timezone.now()
    (hook.posts.all() if outcome.stops else hook.posts.filter(uuid=run.payload["post"])).delete()
    if outcome.posted or outcome.trouble:
        hook.is_stopped, hook.trouble = outcome.stops, outcome.trouble
        hook.posted_at = now if outcome.posted else hook.posted_at
        hook.quiet_until = now + outcome.pause
        hook.save()
    _ask_for_oldest(hook)
