"""The computer player of Base Seven."""
