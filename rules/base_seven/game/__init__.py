"""The rules of play. Each order has a check, which needs only a view, and a rule that obeys it."""
