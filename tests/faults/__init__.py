"""The fault script: see `python -m tests.faults --help`."""
