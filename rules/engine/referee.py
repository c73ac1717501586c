"""What happens to a battle outside its rules of play."""

from typing import Protocol


class Referee(Protocol):
    pass
