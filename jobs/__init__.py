"""Durable background work: a job is a database row, and Celery carries only its id."""
