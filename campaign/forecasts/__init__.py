"""The chances of a battle, from fighting it many times, and the doctrine that factions fight by."""
