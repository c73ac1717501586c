"""Data leaves and returns whole: archives and backups."""
