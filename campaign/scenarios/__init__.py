"""The scenario library: the built-in scenarios, and those that umpires write and share."""
