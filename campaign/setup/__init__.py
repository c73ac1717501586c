"""The guided path from nothing to a war that is ready to start."""
