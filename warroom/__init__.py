"""Warroom: the site, its settings and its command line."""
