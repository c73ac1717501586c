"""The war on a map: orders, movement, contact, retreats, control and victory."""
