"""The chances of a battle, from fighting it many times."""
