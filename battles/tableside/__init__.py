"""Playing with real models, with a phone beside the table."""
