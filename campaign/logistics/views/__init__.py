"""The quartermaster's pages."""
