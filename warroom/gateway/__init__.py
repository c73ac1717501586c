"""What every API request passes through: rate limits, idempotency keys and plain text."""
