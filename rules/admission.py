"""Whose designs and forces may join a campaign or a battle."""

from collections.abc import Collection, Mapping

from rules.engine.workshop import Spec
from rules.registry import ruleset_named, rulesets


def admitted(key: str) -> tuple[str, ...]:
    """The ruleset's own key, and then any that it lists in an `admits` attribute."""
    return (key, *getattr(rulesets().get(key), "admits", ()))


def admitting(key: str) -> tuple[str, ...]:
    """The rulesets that admit this one's designs."""
    return tuple(each for each in rulesets() if key in admitted(each))


def ruleset_for(keys: Collection[str]) -> str | None:
    """The one among these that admits all the others."""
    return next((key for key in keys if set(keys) <= set(admitted(key))), None)


def library_admitted(key: str) -> Mapping[str, Spec]:
    """Every shipped design that it admits. Its own win where names clash."""
    libraries = (ruleset_named(each).workshop.library() for each in reversed(admitted(key)))
    return {name: spec for library in libraries for name, spec in library.items()}
