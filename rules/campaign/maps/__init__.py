"""Making and checking the map of a war."""
