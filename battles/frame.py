"""What `battles/base.html` needs: every page of a battle starts its context with this."""

from functools import cache
from typing import Any

from accounts.access import Standing
from battles import hooks
from battles.access import viewer_of
from battles.models import Battle
from rules.engine.setup import TableKind


def frame_of(battle: Battle, standing: Standing) -> dict[str, Any]:
    found = [each for surround in hooks.surrounders if (each := surround(battle, standing))]
    viewer = viewer_of(battle, standing)
    return {
        "battle": battle,
        "standing": standing,
        "crumbs": [crumb for each in found for crumb in each.crumbs],
        "tabs": sorted((tab for each in found for tab in each.tabs), key=lambda tab: tab.place),
        "calls": cache(lambda: [panel for each in found for panel in each.calls]),
        "asides": cache(lambda: [panel for each in found for panel in each.asides]),
        "panels": cache(lambda: [panel for each in found for panel in each.panels]),
        "sees_all": len(viewer) == len(battle.sides),
        "sees_as": [name for key, name in battle.side_names.items() if key in viewer],
        "is_mapped": battle.setup.table is TableKind.MAPPED,
    }
