"""The API of forces and units."""
