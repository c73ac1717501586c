"""The mapped table, which measures everything from the battlefield's terrain."""

from typing import Self

from rules.dirtside.table.mapped.markers import MappedMarkers
from rules.dirtside.table.mapped.placing import MappedPlacing


class MappedTable(MappedPlacing, MappedMarkers):
    asks_people = False

    def assuming(self) -> Self:
        return self
