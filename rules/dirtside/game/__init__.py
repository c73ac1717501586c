"""The rules of play, a chapter or a procedure to a module."""
