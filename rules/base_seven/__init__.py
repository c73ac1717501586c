"""Base Seven: a D10 game of hidden orders, measured in centimetres."""
