"""The design system of the period."""
