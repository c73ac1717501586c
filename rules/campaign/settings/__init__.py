"""Every number in the campaign rules, with the words and limits that a settings page needs.

Each topic has a module, whose class extends the one before it. `Settings` ends the chain.
"""

from typing import Any

from msgspec import Struct, inspect

from rules.campaign.settings import lines, offtable, supply, troops
from rules.campaign.settings.fields import Scope


class Settings(offtable.OffTableRules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Setting(Struct, frozen=True):
    """How to ask for one setting. A switch has no bounds."""

    name: str
    section: str
    title: str
    help: str
    scope: Scope
    bounds: tuple[int, int] | None


def _described(field: Any) -> Setting:
    kind, words, extra = field.type.type, field.type.extra_json_schema, field.type.extra
    bounds = None if isinstance(kind, inspect.BoolType) else (kind.ge, kind.le)
    return Setting(
        field.name, extra["section"], words["title"], words["description"], extra["scope"], bounds
    )


def _by_section() -> tuple[Setting, ...]:
    shape = inspect.type_info(Settings)
    assert isinstance(shape, inspect.StructType)
    described = [_described(field) for field in shape.fields]
    sections = [setting.section for setting in described]
    return tuple(sorted(described, key=lambda setting: sections.index(setting.section)))


SETTINGS = _by_section()


def settings_for(*, has_map: bool) -> tuple[Setting, ...]:
    """Those that matter in one kind of war."""
    other = Scope.LINKED if has_map else Scope.MAP
    return tuple(setting for setting in SETTINGS if setting.scope is not other)


class Preset(Struct, frozen=True):
    title: str
    summary: str
    settings: Settings


PRESETS = {
    "standard": Preset(
        "Standard", "ammunition, fuel, damage, salvage and confidence all count", Settings()
    ),
    "light": Preset(
        "Light",
        "only experience, casualties and artillery ammunition",
        Settings(**supply.LIGHT, **lines.LIGHT, **troops.LIGHT, **offtable.LIGHT),
    ),
    "quartermaster": Preset(
        "Quartermaster",
        "half the stock, dearer stores, narrow roads, and nothing is bought for you",
        Settings(**supply.QUARTERMASTER, **lines.QUARTERMASTER),
    ),
}


def share(points: int, percent: int) -> int:
    """A percentage, rounded up."""
    return -(-points * percent // 100)
