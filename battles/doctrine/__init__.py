"""A side's secret instructions for the computer, when it commands in a player's absence."""
