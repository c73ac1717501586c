"""The computer commander for Dirtside II."""
