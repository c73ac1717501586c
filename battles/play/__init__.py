"""What every way of playing through the engine shares: controls, commands and the feed."""
