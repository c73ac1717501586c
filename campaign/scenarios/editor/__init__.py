"""Writing a scenario: in a form, or as the text of its file."""
