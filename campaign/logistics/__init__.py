"""Stores and their ledger."""
