"""The declared table: real models, which the players measure when a rule needs to know."""

from rules.dirtside.table.declared.markers import DeclaredMarkers
from rules.dirtside.table.declared.measuring import DeclaredMeasuring
from rules.dirtside.table.declared.moving import DeclaredMoving
from rules.dirtside.table.declared.placing import DeclaredPlacing


class DeclaredTable(DeclaredMeasuring, DeclaredMoving, DeclaredPlacing, DeclaredMarkers):
    asks_people = True

    def assuming(self) -> "DeclaredTable":
        return DeclaredTable(self._state, None)
