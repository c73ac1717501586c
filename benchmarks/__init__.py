"""Benchmarks. Each module is a program, which exits 1 if it misses a budget."""
