"""A finished battle, step by step."""
