"""Telling people: the inbox, e-mail and webhooks."""
