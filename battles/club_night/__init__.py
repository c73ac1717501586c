"""Agreeing when to play, and on how large a table."""
