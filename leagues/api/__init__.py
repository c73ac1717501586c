"""The league's API."""
