"""The pages of the design library."""
