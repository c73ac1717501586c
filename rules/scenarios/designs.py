"""The designs that a scenario may use: the ruleset's library, and the file's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from rules.engine.setup import DesignSetup
from rules.engine.workshop import Kind, Profile, Spec, SpecError, Workshop
from rules.scenarios.section import MOST_FAULTS_SHOWN, Section, in_plain_words, slug

MOST_DESIGNS = 200


class DesignBook:
    def __init__(self, workshop: Workshop, library: Mapping[str, Spec], own: Section) -> None:
        self.used: dict[str, DesignSetup] = {}
        self._workshop = workshop
        self._library = library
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

    def delivered(self, key: str, delivery: str) -> str:
        """The key of the same design, equipped to arrive another way. Raises SpecError."""
        spec = self._specs[key]
        if spec is None or spec.get("delivery", "ground") == delivery:
            return key
        variant, equipped = f"{key}.{delivery}", {**spec, "delivery": delivery}
        self._workshop.profile(equipped)
        self._specs[variant], self.names[variant] = equipped, f"{self.names[key]} ({delivery})"
        return variant

    def points(self, key: str) -> int:
        """Raises SpecError for a design whose fault is already noted."""
        return self._workshop.profile(self._specs[key] or {}).points

    def unit_problems(self, keys: Sequence[str]) -> Sequence[str]:
        """Teams count as riders here. Whether they find seats is known when the battle begins."""
        teams = {
            k for k in set(keys) if self._workshop.profile(self.used[k].spec).kind is Kind.TEAM
        }
        return self._workshop.unit_problems(
            [self.used[key].spec for key in keys if key not in teams],
            [self.used[key].spec for key in keys if key in teams],
        )

    def _read(self, design: Section) -> Spec | None:
        base = design.choice("based_on", self._library)
        if base is None and "based_on" in design:
            return None
        changes = plain_names(design, self._spellings)
        changes.pop("based_on", None)
        spec = {**self._library.get(base or "", {}), **changes}
        if not (error := self._error_in(spec)):
            return spec
        wrong = self._wrong_fields(self._library.get(base or "") or self._like(spec), changes)
        for name, fault in (wrong or {"": str(error)}).items():
            design.fault(name, fault)
        return None

    def _like(self, spec: Spec) -> Spec | None:
        return next((s for s in self._library.values() if s.get("kind") == spec.get("kind")), None)

    def _wrong_fields(self, sound: Spec | None, changes: Spec) -> dict[str, str]:
        """Each change is tried by itself on a sound design, so that every wrong one is named."""
        if sound is None:
            return {}
        tried = islice(changes.items(), MOST_FAULTS_SHOWN)
        errors = {name: self._error_in({**sound, name: value}) for name, value in tried}
        return {name: in_plain_words(error) for name, error in errors.items() if error}

    def _error_in(self, spec: Spec) -> SpecError | None:
        try:
            self._workshop.profile(spec)
        except SpecError as error:
            return error
        return None


def plain_names(section: Section, spellings: Mapping[str, str] | None = None) -> dict[str, Any]:
    """A table that only the ruleset understands, spelled the way that the ruleset spells."""

    def respelled(value: Any) -> Any:
        if isinstance(value, dict):
            return {"_".join(key.lower().split()): respelled(v) for key, v in value.items()}
        if isinstance(value, list):
            return [respelled(entry) for entry in value]
        if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
            return int(value)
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
