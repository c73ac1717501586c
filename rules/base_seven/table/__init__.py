"""What the rules need to know of the table: measured on a map, or asked of the players."""
