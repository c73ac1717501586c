"""A season's results as a spreadsheet, out and in again."""
