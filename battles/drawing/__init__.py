"""The geometry of the map and its symbols. Templates and the stylesheet do the rest."""
