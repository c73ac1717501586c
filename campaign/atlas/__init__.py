"""A campaign's map: sectors, routes, and the editor."""
