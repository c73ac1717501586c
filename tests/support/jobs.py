"""Running background jobs inside the test's own process and transaction."""

from django.utils import timezone

from jobs.lease import Run, claimable
from jobs.models import Job
from jobs.runner import job_attempt


def run_jobs(*, twice=False, kind=None, limit=1000):
    """Run every due job, and those that they ask for. Returns the jobs as they ended.

    With `twice`, each message is delivered again. A handler's unexpected error reaches the test.
    """
    jobs = Job.objects.filter(kind=kind) if kind else Job.objects.all()
    ran = []
    while job := jobs.filter(claimable(timezone.now())).order_by("due_at", "id").first():
        assert len(ran) < limit, "The jobs keep asking for more jobs."
        for _ in range(2 if twice else 1):
            if run := Run.claim(job.pk):
                job_attempt(run)
        job.refresh_from_db()
        ran.append(job)
    return ran
