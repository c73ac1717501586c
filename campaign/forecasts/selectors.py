"""Reading forecasts. Each is its asker's alone."""

from uuid import UUID

from django.http import Http404

from accounts import access
from accounts.models import User
from campaign.forecasts.models import Forecast
from campaign.forecasts.questions import Question
from jobs.models import State
from jobs.selectors import jobs_in_scope
from rules.forecast.outlook import Outlook, outlook_of


def forecast_latest(question: Question, user: User) -> Forecast | None:
    forecast = user.forecasts.filter(subject=question.subject).last()
    return forecast if forecast and question.viewer.issuperset(forecast.viewer) else None


def forecast_found(user: User, uuid: UUID) -> Forecast:
    """An umpire who has since taken a side loses those that were made with every secret."""
    forecast = user.forecasts.filter(uuid=uuid).select_related("battle", "campaign").first()
    if forecast is None or not (subject := forecast.battle or forecast.campaign):
        raise Http404
    if not all(map(access.require(user, subject).sees, forecast.viewer)):
        raise Http404
    return forecast


def outlook_so_far(forecast: Forecast) -> Outlook | None:
    results = [result for batch in forecast.batches.all() for result in batch.results]
    return outlook_of(forecast.premise, results) if results else None


def why_stopped(forecast: Forecast) -> str:
    """Empty unless a batch has failed for good."""
    failed = (
        forecast.is_running and jobs_in_scope(forecast.scope).filter(state=State.FAILED).first()
    )
    return failed.reason if failed else ""
