"""Combat groups, units and elements."""
