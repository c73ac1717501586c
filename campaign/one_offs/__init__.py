"""Battles outside any campaign."""
