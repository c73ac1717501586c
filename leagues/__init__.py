"""Leagues: seasons, entrants, draws, fixtures and confirmed results."""
