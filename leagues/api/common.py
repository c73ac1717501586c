"""What the league's endpoints share."""

from collections.abc import Sequence
from uuid import UUID

from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.views import APIView

from core.errors import RefusedError
from leagues.models import Division, Entry


class LeagueView(APIView):
    """A public league can be read with no token. `leagues.access` decides the rest."""

    permission_classes = [IsAuthenticatedOrReadOnly]


def entries_named(division: Division, uuids: Sequence[UUID], field: str) -> list[Entry]:
    known = {entry.uuid: entry for entry in division.entries.select_related("player")}
    if unknown := [uuid for uuid in uuids if uuid not in known]:
        raise RefusedError("unknown_entry", f"{division} has no entry {unknown[0]}.", field)
    return [known[uuid] for uuid in uuids]
