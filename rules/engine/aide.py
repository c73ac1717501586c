"""What a player is shown before giving an order."""

from typing import Protocol


class Aide(Protocol):
    pass
