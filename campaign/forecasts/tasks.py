"""A forecast's background work: a few runs at a time."""

import logging

from campaign.forecasts.models import Forecast
from campaign.forecasts.services import BATCH_JOB, batch_store, runs_in
from jobs import registry
from jobs.lease import Run, StaleError
from jobs.models import Queue
from rules.forecast.runs import Result, results

logger = logging.getLogger(__name__)


def register_jobs() -> None:
    registry.register(
        BATCH_JOB, title="Forecast", compute=_fight, commit=_store, queue=Queue.LONG, max_attempts=3
    )


def _fight(run: Run) -> list[Result]:
    forecast = Forecast.objects.filter(uuid=run.payload["forecast"]).first()
    if forecast is None or not forecast.is_running:
        raise StaleError("The forecast was cancelled.")
    numbers, fought = runs_in(forecast, run.payload["batch"]), []
    for done, result in enumerate(results(forecast.premise, numbers), 1):
        if result:
            fought.append(result)
        else:
            logger.error("The computer is stuck in run %d of %s", numbers[done - 1], forecast.scope)
        run.progress(done / len(numbers))  # This is also how a cancelled batch finds out.
    return fought


def _store(run: Run, fought: list[Result]) -> None:
    batch_store(run.payload["forecast"], run.payload["batch"], fought)
