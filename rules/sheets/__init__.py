"""Spreadsheets as people really save them, in and out, as CSV and xlsx."""
