"""Campaigns, factions and linked battles."""
