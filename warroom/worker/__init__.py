"""The Celery workers that `serve` and `demo` start for themselves, one process for each queue."""
