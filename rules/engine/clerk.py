"""A battle fought with the book."""

from typing import Protocol


class Clerk(Protocol):
    pass
