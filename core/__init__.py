"""The small pieces that every Django app here shares."""
