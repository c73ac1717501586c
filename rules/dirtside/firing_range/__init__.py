"""Odds tables, made by setting a firer and a target up and asking the rules of a battle."""
