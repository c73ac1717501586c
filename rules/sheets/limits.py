"""How large a file may be. Each limit is far above a club's real needs."""

MEGABYTE = 1024 * 1024
MOST_BYTES = 5 * MEGABYTE
MOST_UNPACKED_BYTES = 50 * MEGABYTE
MOST_ROWS = 10_000
MOST_COLUMNS = 500
HEADER_WITHIN = 50  # rows from the top, not counting empty ones
