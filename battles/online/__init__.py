"""Playing on a map in the browser."""
