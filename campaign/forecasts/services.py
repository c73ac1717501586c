"""Asking for a forecast, sharing out its runs, and calling it off."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Case, F, Sum, When
from django.utils import timezone

from accounts.models import User
from battles.models import as_json
from campaign.forecasts.models import Forecast
from campaign.forecasts.questions import Question
from campaign.forecasts.selectors import forecast_latest, why_stopped
from core.errors import RefusedError
from jobs.models import Job, State
from jobs.selectors import jobs_in_scope
from jobs.services import job_cancel, job_enqueue
from rules.engine.battle import Battle
from rules.engine.setup import SetupError
from rules.forecast.estimate import Estimator
from rules.forecast.premise import Assumption, Premise
from rules.forecast.runs import Result
from rules.registry import ruleset_named

BATCH_JOB = "forecast.batch"
USUAL_RUNS, MOST_RUNS, MOST_RUNS_A_DAY = 100, 400, 3000
BATCH_RUNS = 5
# Each batch asks for its successor, at the back of the queue. So a forecast never has more than
# this many batches ahead of a real battle.
LANES = 2
KEPT_FOR = timedelta(days=30)


@transaction.atomic
def forecast_ask(
    question: Question, user: User, *, runs: int = USUAL_RUNS, assumption: Assumption | None = None
) -> Forecast:
    """It takes the place of any that the user has running. Asking the same again is harmless."""
    if not 1 <= runs <= MOST_RUNS:
        raise RefusedError("bad_runs", f"A forecast has from 1 to {MOST_RUNS} runs.", "runs")
    premise = question.assuming(assumption)
    User.objects.select_for_update().get(pk=user.pk)
    last = forecast_latest(question, user)
    same = last and (last.premise, last.runs) == (premise, runs)
    if last and same and last.status != Forecast.Status.CANCELLED and not why_stopped(last):
        return last
    _require_playable(premise)
    for running in user.forecasts.filter(status=Forecast.Status.RUNNING):
        forecast_cancel(running)
    if runs > (left := runs_left(user)):
        message = (
            f"You have {left:,} of your {MOST_RUNS_A_DAY:,} runs a day left. "
            "Ask for fewer, or come back tomorrow."
        )
        raise RefusedError("too_many_runs", message, "runs", status=429)
    _forget_the_old(user)
    forecast = user.forecasts.create(
        battle=question.battle,
        campaign=question.campaign,
        subject=question.subject,
        viewer=sorted(question.viewer),
        colours=dict(question.colours),
        premise_json=as_json(premise),
        runs=runs,
    )
    for number in range(LANES):
        _ask_for_batch(forecast, number)
    return forecast


@transaction.atomic
def forecast_cancel(forecast: Forecast) -> None:
    """The runs so far stay. A worker drops its batch after the run in hand."""
    # Jobs first, as a worker locks them. One asked for meanwhile finds the forecast cancelled.
    for job in jobs_in_scope(forecast.scope).exclude(state=State.DONE):
        job_cancel(job, "The forecast was cancelled.")
    running = Forecast.objects.filter(pk=forecast.pk, status=Forecast.Status.RUNNING)
    running.update(status=Forecast.Status.CANCELLED)
    forecast.refresh_from_db(fields=["status", "runs_done"])


@transaction.atomic
def batch_store(uuid: str, number: int, results: Sequence[Result]) -> None:
    forecast = Forecast.objects.select_for_update().defer("premise_json").get(uuid=uuid)
    if not forecast.is_running:
        return
    if forecast.batches.get_or_create(number=number, defaults={"results_json": as_json(results)})[
        1
    ]:
        forecast.runs_done += len(runs_in(forecast, number))
        if forecast.runs_done == forecast.runs:
            forecast.status = Forecast.Status.FINISHED
        forecast.save(update_fields=["runs_done", "status"])
        _ask_for_batch(forecast, number + LANES)


def runs_in(forecast: Forecast, batch: int) -> range:
    return range(batch * BATCH_RUNS, min((batch + 1) * BATCH_RUNS, forecast.runs))


def runs_left(user: User) -> int:
    """A cancelled forecast counts only the runs that were made."""
    today = user.forecasts.filter(asked_at__gt=timezone.now() - timedelta(days=1))
    charged = Case(When(status=Forecast.Status.CANCELLED, then=F("runs_done")), default=F("runs"))
    used: int = today.aggregate(used=Sum(charged, default=0))["used"]
    return max(MOST_RUNS_A_DAY - used, 0)


def _ask_for_batch(forecast: Forecast, number: int) -> None:
    if runs_in(forecast, number):
        payload = {"forecast": str(forecast.uuid), "batch": number}
        job_enqueue(
            BATCH_JOB, key=f"{forecast.scope}:{number}", payload=payload, scope=forecast.scope
        )


def _require_playable(premise: Premise) -> None:
    try:
        Battle(ruleset_named(premise.setup.ruleset), Estimator(premise).setup(""))
    except SetupError as error:
        raise RefusedError("bad_setup", str(error), status=409) from None


def _forget_the_old(user: User) -> None:
    old = user.forecasts.filter(asked_at__lt=timezone.now() - KEPT_FOR)
    Job.objects.filter(scope__in=[each.scope for each in old.only("uuid", "user")]).delete()
    old.delete()
