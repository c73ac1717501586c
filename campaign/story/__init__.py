"""Situation reports, the gazette, charts and dispatches."""
