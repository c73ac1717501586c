"""Raising a force, for any ruleset: its roster, its checks, its command markers and its names."""
