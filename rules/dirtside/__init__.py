"""Dirtside II."""
