"""Playing with the book: the battle pack, and the report typed in afterwards."""
