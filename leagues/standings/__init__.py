"""The table, ratings, public pages and downloads."""
