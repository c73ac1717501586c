"""A battle's log, seats, pages, API and off-table tasks."""
