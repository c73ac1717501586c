"""Forecasts: a battle fought many times by the real engine, from what one viewer knows of it."""
