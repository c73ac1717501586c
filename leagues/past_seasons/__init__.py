"""Past seasons, read from a spreadsheet of results."""
