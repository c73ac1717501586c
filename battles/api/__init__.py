"""The API for following and playing battles."""
