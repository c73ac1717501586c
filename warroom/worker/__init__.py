"""The Celery workers that `serve` and `demo` start for themselves, each in a process."""
