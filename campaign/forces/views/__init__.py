"""The pages of forces and units."""
