"""Wars that play themselves: the one that `serve --demo` opens on, and `warroom demo`."""
