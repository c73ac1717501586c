"""The library of designs."""
