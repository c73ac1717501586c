"""Carrying the news of a war to its members, and its public news to a webhook."""
