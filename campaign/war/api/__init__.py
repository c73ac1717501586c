"""A campaign's endpoints."""
