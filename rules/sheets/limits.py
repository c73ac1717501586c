"""How large a file may be. Each limit is far above a club's real needs."""

MEGABYTE = 1024 * 1024
MOST_BYTES = 5 * MEGABYTE
MOST_UNPACKED_BYTES = 50 * MEGABYTE
MOST_ROWS = 10_000
MOST_COLUMNS = 500
MOST_TAGS = 3_000_000  # in one sheet's XML, where a cell takes up to six
HEADER_WITHIN = 50  # rows from the top, not counting empty ones
MOST_SHEETS = 50
MOST_CHARACTERS = 5_000  # in a cell
MOST_FAULTS = 5_000  # a file with more is the wrong file, and is read no further
