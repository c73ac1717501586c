"""Helpers and fixtures that tests of every package share."""
