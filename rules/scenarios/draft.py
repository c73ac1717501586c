"""Changes a scenario file in place, keeping its comments, its order and its spelling."""

from typing import Any

import tomlkit

from rules.scenarios.document import strict_toml
from rules.scenarios.section import slug

Path = tuple[str | int, ...]  # field names, and positions in lists counted from 0


def place_of(path: Path) -> str:
    """As a fault names it: `sides[1].escort.wins`."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


class Draft:
    """Start from a text without faults. What it becomes must be read again to be checked."""

    def __init__(self, text: str) -> None:
        self._file = tomlkit.parse(strict_toml(text.encode()).rstrip("\n") + "\n")

    def __str__(self) -> str:
        return self._file.as_string()

    def get(self, *path: str | int) -> Any:
        found: Any = self._file
        for step in path:
            found = found[step] if isinstance(step, int) else found.get(_spelt(found, step))
            if found is None:
                return None
        return found

    def count(self, *path: str | int) -> int:
        return len(self.get(*path) or ())

    def put(self, path: Path, value: Any) -> None:
        """None takes the field or the entry out."""
        holder, name = self.get(*path[:-1]), path[-1]
        if holder is None:
            if value is not None:
                self.put(path[:-1], {name: value})
            return
        key = name if isinstance(name, int) else _spelt(holder, name)
        if value is not None:
            holder[key] = _written(value, is_nested=len(path) > 1)
        elif self.get(*path) is not None:
            del holder[key]

    def add(self, name: str, entry: dict[str, Any]) -> None:
        """One more `[[name]]`."""
        entry = {field: _plain(value) for field, value in entry.items() if value is not None}
        if self.count(name):
            self.get(name).append(entry)
        else:
            self.put((name,), None)
            self._file[name] = [entry]

    def stretch(self, old: tuple[float, float], new: tuple[float, float]) -> None:
        """Moves everything that has a place from a table of one size to a table of another."""

        def moved(point: Any) -> list[float]:
            ways = zip(point.unwrap(), old, new, strict=True)
            return [min(round(inches * now / was, 2), now) for inches, was, now in ways]

        for n in range(self.count("terrain")):
            points = ("terrain", n, "points")
            self.put(points, [moved(point) for point in self.get(*points)])
        for kind in ("objectives", "wildlife"):
            for n in range(self.count(kind)):
                self.put((kind, n, "at"), moved(self.get(kind, n, "at")))


def _spelt(table: Any, name: str) -> str:
    return next((str(key) for key in table if slug(key) == slug(name)), name)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _written(value: Any, *, is_nested: bool) -> Any:
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(value, multiline=True)
    if isinstance(value, dict) and is_nested:
        table = tomlkit.inline_table()
        table.update(_plain(value))
        return table
    return _plain(value)
