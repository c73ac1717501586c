"""The rules between battles, as pure functions of a campaign's settings and dice."""
