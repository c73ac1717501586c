"""One table of a scenario file, read field by field so that every fault is found at once."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import Any, TypeVar

NameT = TypeVar("NameT", bound=str)

LONGEST_NAME = 80
MOST_FAULTS_SHOWN = 50
_KINDS = {
    "bool": "true or false",
    "int": "a whole number",
    "str": "text, in quotation marks",
    "array": "a list, in square brackets",
    "object": "a table of names and values",
}


class ScenarioError(ValueError):
    """A scenario that cannot be used. Each fault starts with its place, where it has one."""

    def __init__(self, faults: list[str]) -> None:
        super().__init__(faults)
        self.faults = faults[:MOST_FAULTS_SHOWN]
        if more := len(faults) - len(self.faults):
            self.faults.append(f"There are {more} more faults.")

    def __str__(self) -> str:
        return "\n".join(self.faults)


def slug(text: str) -> str:
    """What is left of a name when letter case, spacing and punctuation are set aside."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def suggestion(typed: str, names: Iterable[str]) -> str:
    by_slug = {slug(name): name for name in names}
    if near := get_close_matches(slug(typed[:LONGEST_NAME]), by_slug, n=1):
        return f'Did you mean "{by_slug[near[0]]}"?'
    if not (listed := list(by_slug.values())):
        return "There are none to choose from."
    return f"Choose from: {', '.join(listed[:20])}{' and more' * (len(listed) > 20)}."


def in_plain_words(error: Exception) -> str:
    """A ruleset's complaint about one field, without the terms of the library that found it."""
    text = str(error)
    if "unknown field" in text:
        return "is not a field here."
    if found := re.search(r"Invalid (?:enum )?value '?(.{0,80}?)'? - at", text):
        return f'cannot be "{found[1]}".'
    if found := re.search(r"Expected `int` ([<>])= (\d+)", text):
        return f"must be at {'most' if found[1] == '<' else 'least'} {found[2]}."
    if found := re.search(r"Expected `(bool|int|str|array|object)[^`]*`, got", text):
        return f"must be {_KINDS[found[1]]}."
    return text


def is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _unquoted(value: Any) -> Any:
    """A number in quotation marks can only mean that number."""
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}(\.[0-9]+)?\s*", value):
        return float(value)
    return value


class Section:
    """A field with a fault is noted in `faults` and reads as its default."""

    def __init__(self, data: dict[str, Any], path: str, faults: list[str]) -> None:
        self.path = path
        self.faults = faults
        self.data = data
        self._spellings: dict[str, str] = {}
        self._asked: list[str] = []
        for name in data:
            if self._spellings.setdefault(slug(name), name) != name:
                self.fault(name, "is given twice.")

    def __contains__(self, name: str) -> bool:
        return slug(name) in self._spellings

    def __iter__(self) -> Iterator[str]:
        return iter(self._spellings.values())

    def place(self, name: str) -> str:
        field = name if re.fullmatch(r"[\w-]*", name) else f'"{name[:LONGEST_NAME]}"'
        return ".".join(filter(None, (self.path, field)))

    def fault(self, name: str, message: str) -> None:
        self.faults.append(f"{self.place(name)}: {message}")

    def hint(self, typed: str, names: Iterable[str]) -> str:
        """Finding the nearest name is slow, so it is done only for a fault that will be shown."""
        return suggestion(typed, names) if len(self.faults) < MOST_FAULTS_SHOWN else ""

    def value(self, name: str, *, required: bool = False) -> Any:
        self._asked.append(name)
        if name in self:
            return self.data[self._spellings[slug(name)]]
        if required:
            self.fault(name, "is missing.")
        return None

    def text(self, name: str, default: str | None = None, longest: int = LONGEST_NAME) -> str:
        """With no default, the field is required."""
        value = self.value(name, required=default is None)
        if value is None:
            return default or ""
        if not isinstance(value, str):
            self.fault(name, "must be text, in quotation marks.")
        elif len(value) > longest:
            self.fault(name, f"may be at most {longest} characters long.")
        elif re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", value):
            self.fault(name, "must not contain control characters.")
        elif default is None and not slug(value):
            self.fault(name, "must contain a letter or a digit.")
        else:
            return unicodedata.normalize("NFC", value.replace("\xa0", " ").strip())
        return default or ""

    def whole(self, name: str, default: int, least: int, most: int) -> int:
        value = _unquoted(self.value(name))
        if is_number(value) and least <= value <= most and value == int(value):
            return int(value)
        if value is not None:
            self.fault(name, f"must be a whole number from {least} to {most}.")
        return default

    def number(self, name: str, default: float, least: float, most: float) -> float:
        value = _unquoted(self.value(name))
        if is_number(value) and least <= value <= most:
            return round(float(value), 3)  # as finely as positions are kept
        if value is not None:
            self.fault(name, f"must be a number from {least} to {most}.")
        return float(default)

    def share(self, name: str, default: float) -> float:
        """Written as 0.5, "50%" or "3/6"."""
        value = _unquoted(self.value(name))
        if parts := re.fullmatch(
            r"([0-9]{1,4})(?:%|/([1-9][0-9]{0,3}))", "".join(str(value).split())
        ):
            value = int(parts[1]) / int(parts[2] or 100)
        if is_number(value) and 0 < value <= 1:
            return float(value)
        if value is not None:
            self.fault(name, 'must be a share of the whole, such as 0.5, "75%" or "4/6".')
        return default

    def flag(self, name: str) -> bool:
        value = self.value(name)
        if value is not None and not isinstance(value, bool):
            self.fault(name, "must be true or false.")
        return value is True

    def choice(
        self, name: str, choices: Collection[NameT], *, required: bool = False
    ) -> NameT | None:
        value = self.value(name, required=required)
        if value is None:
            return None
        found = next((choice for choice in choices if slug(choice) == slug(str(value))), None)
        if found is None:
            shown = str(value)[:LONGEST_NAME]
            self.fault(name, f'cannot be "{shown}". {self.hint(shown, choices)}')
        return found

    def section(self, name: str, *, required: bool = False) -> "Section":
        value = self.value(name, required=required)
        if value is not None and not isinstance(value, dict):
            self.fault(name, "must be a table of names and values.")
        return Section(value if isinstance(value, dict) else {}, self.place(name), self.faults)

    def sections(self, name: str, most: int, least: int = 0) -> list["Section"]:
        """A list of tables. People count them from 1."""
        value = self.value(name)
        value = [] if value is None else value
        if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
            header = re.sub(r"\[\d+]", "", self.place(name))
            self.fault(name, f"must be a list of tables, each headed [[{header}]].")
            return []
        if len(value) > most:
            self.fault(name, f"has {len(value):,} entries; the limit is {most:,}.")
            return []
        if len(value) < least:
            self.fault(name, f"needs at least {least}.")
        return [
            Section(entry, f"{self.place(name)}[{number}]", self.faults)
            for number, entry in enumerate(value, 1)
        ]

    def finish(self) -> None:
        """Note each field that nothing has asked for."""
        asked = {slug(name) for name in self._asked}
        for name in self:
            if slug(name) not in asked:
                self.fault(name, f"is not a field here. {self.hint(name, self._asked)}")
