"""The war on the map: groups, orders, the turn and what each faction knows."""
