"""What is waiting for someone. Each part of the site registers a source of its own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from accounts.models import User


@dataclass(frozen=True)
class Errand:
    about: object  # the campaign or battle, shown by its name
    tone: str
    text: str
    action: str
    url: str
    matter: str = ""  # of the errands on one matter, only those with the most detail are shown
    detail: int = 0


Source = Callable[[User], Iterable[Errand]]

_sources: list[Source] = []


def register_errands(source: Source) -> None:
    """The home page asks every source, so each must take a fixed, small number of queries."""
    if source not in _sources:
        _sources.append(source)


def errands_of(user: User) -> list[Errand]:
    errands = [errand for source in _sources for errand in source(user)]
    most = {each.matter: each.detail for each in sorted(errands, key=lambda each: each.detail)}
    return [each for each in errands if not each.matter or each.detail == most[each.matter]]
