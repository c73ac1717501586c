"""The designs that a scenario may use: the ruleset's library, and the file's own."""

from collections.abc import Iterator, Mapping
from typing import Any

from rules.engine.setup import DesignSetup
from rules.engine.workshop import Profile, Spec, SpecError, Workshop
from rules.scenarios.section import Section, slug

MOST_DESIGNS = 200


class DesignBook:
    def __init__(self, workshop: Workshop, own: Section) -> None:
        self.used: dict[str, DesignSetup] = {}
        self._workshop = workshop
        self._library = workshop.library()
        self._spellings = {slug(word): word for word in _words(dict(self._library))}
        self.names = {slug(name): name for name in self._library}
        self._specs: dict[str, Spec | None] = {slug(n): s for n, s in self._library.items()}
        if len(own.data) > MOST_DESIGNS:
            own.fault("", f"has {len(own.data):,} entries; the limit is {MOST_DESIGNS}.")
            return
        for name in own:
            self.names[slug(name)] = name
            self._specs[slug(name)] = self._read(own.section(name))

    def use(self, key: str) -> Profile | None:
        """Put a design into the set-up. None for one whose fault is already noted."""
        spec = self._specs[key]
        if spec is None:
            return None
        profile = self._workshop.profile(spec)
        self.used[key] = DesignSetup(name=self.names[key], points=profile.points, spec=spec)
        return profile

    def _read(self, design: Section) -> Spec | None:
        base = design.choice("based_on", self._library)
        if base is None and "based_on" in design:
            return None
        spec = {**self._library.get(base or "", {}), **plain_names(design, self._spellings)}
        spec.pop("based_on", None)
        try:
            self._workshop.profile(spec)
        except SpecError as error:
            design.fault("", str(error))
            return None
        return spec


def plain_names(section: Section, spellings: Mapping[str, str] | None = None) -> dict[str, Any]:
    """A table that only the ruleset understands, spelled the way that the ruleset spells."""

    def respelled(value: Any) -> Any:
        if isinstance(value, dict):
            return {"_".join(key.lower().split()): respelled(v) for key, v in value.items()}
        if isinstance(value, list):
            return [respelled(entry) for entry in value]
        if isinstance(value, str):
            return (spellings or {}).get(slug(value), value.lower())
        return value

    return {slug(name).replace("-", "_"): respelled(section.data[name]) for name in section}


def _words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from _words(entry)
