"""Logistics in the API."""
