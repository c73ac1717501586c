"""The maps that come with Warroom."""

from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rules.campaign.atlas import Atlas


class ReadyMadeMap(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    summary: str
    atlas: Atlas

    @property
    def seats(self) -> int:
        return sum(sector.home for sector in self.atlas.sectors)

    def for_factions(self, factions: int) -> Atlas:
        """The ground of a seat that nobody takes is left to whoever gets there."""
        sectors = tuple(
            sector
            if (sector.held_by or 0) <= factions
            else replace(sector, held_by=None, home=False, depot=False)
            for sector in self.atlas.sectors
        )
        return replace(self.atlas, sectors=sectors)


@cache
def ready_made_maps() -> dict[str, ReadyMadeMap]:
    """By key, the smallest first."""
    maps = {
        file.name.removesuffix(".toml"): msgspec.toml.decode(file.read_bytes(), type=ReadyMadeMap)
        for file in (files(__package__) / "built_in").iterdir()
    }
    return dict(sorted(maps.items(), key=lambda item: item[1].seats))
