"""A turn in the hands of whoever is resolving it. The caller holds the campaign's lock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import msgspec

from battles.models import as_json
from campaign.forces.models import CombatGroup, Element, ElementStatus
from campaign.history.models import Bulletin, Heading, Roll
from campaign.theatre.boards import board_of
from campaign.theatre.models import Conduct, Situation
from campaign.theatre.rosters import groups_on_map
from campaign.war.models import Faction, Turn
from rules.campaign.rolls import Check
from rules.campaign.theatre import contact, fog
from rules.campaign.theatre.board import Board
from rules.campaign.theatre.fog import Sighting
from rules.campaign.theatre.orders import Order, OrderKind

BATCH = 200


class Proceedings:
    """News, rolls and sightings are gathered here, and written in bulk."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.campaign = turn.campaign
        self.factions: dict[str, Faction] = {f.key: f for f in self.campaign.factions.all()}
        self.situation = Situation.objects.get(turn=turn)
        self._bulletins: list[Bulletin] = []
        self._rolls: list[Roll] = []

    @cached_property
    def board(self) -> Board:
        return board_of(self.turn, self.factions.values())

    @cached_property
    def conduct(self) -> dict[str, Conduct]:
        """Empty until the orders are carried out."""
        return self.situation.conduct

    @cached_property
    def sightings(self) -> dict[str, list[Sighting]]:
        """By side: see `board.sides`."""
        return self.situation.sightings

    @property
    def orders(self) -> dict[str, Order]:
        return {key: conduct.order for key, conduct in self.conduct.items()}

    def ordered_to(self, *kinds: OrderKind) -> dict[str, Order]:
        return {key: order for key, order in sorted(self.orders.items()) if order.kind in kinds}

    def fights(self) -> list[contact.Fight]:
        """Those that movement has brought about. Ask before their battles have been made."""
        marches = {key: each.march for key, each in self.conduct.items() if each.march}
        return contact.fights(self.board, marches, self.orders)

    def refresh(self) -> None:
        """Read the board again when it is next needed."""
        self.__dict__.pop("board", None)

    def tell(
        self,
        faction: str | None,
        heading: Heading,
        text: str,
        sector: str = "",
        *,
        urgent: bool = False,
    ) -> None:
        """Add a line to a faction's report or, with no faction, to the gazette."""
        reader = self.factions[faction] if faction else None
        self._bulletins.append(
            Bulletin(
                turn=self.turn,
                faction=reader,
                heading=heading,
                sector=sector,
                text=text,
                urgent=urgent,
            )
        )

    def record(self, faction: str, checks: Iterable[Check], unit: int | None = None) -> None:
        for check in checks:
            fields = msgspec.to_builtins(check) | {"subject": check.subject[:80]}
            self._rolls.append(
                Roll(turn=self.turn, faction=self.factions[faction], unit_id=unit, **fields)
            )

    def sight(self, faction: str, sightings: Iterable[Sighting]) -> None:
        """Put sightings on the map of a faction and its allies."""
        side = self.board.sides[faction]
        self.sightings[side] = fog.noted(self.sightings.get(side, ()), sightings)

    def look_around(self) -> None:
        for side in sorted(set(self.board.sides.values())):
            known = self.sightings.get(side, ())
            self.sightings[side] = fog.look(self.board, side, self.turn.number, known)

    def place(self, sectors: Mapping[str, str]) -> None:
        """Move these groups to these sectors."""
        if not sectors:
            return
        rows = [g for g in groups_on_map(self.campaign).only("key") if g.key in sectors]
        for row in rows:
            row.sector = sectors[row.key]
        CombatGroup.objects.bulk_update(rows, ["sector"], batch_size=BATCH)
        if board := self.__dict__.get("board"):
            moved = {
                k: msgspec.structs.replace(board.groups[k], sector=s) for k, s in sectors.items()
            }
            self.board = msgspec.structs.replace(board, groups={**board.groups, **moved})

    def elements_of(
        self, groups: Iterable[str], statuses: Iterable[str] = (ElementStatus.FIT,)
    ) -> dict[str, list[Element]]:
        """Each group's elements, in the order of its roster."""
        rows = Element.objects.filter(
            unit__force__faction__campaign=self.campaign,
            unit__group__key__in=list(groups),
            status__in=list(statuses),
        ).select_related("unit__force__faction", "unit__group", "design")
        found = defaultdict(list)
        for element in rows.order_by("unit__position", "unit__key", "position", "key"):
            found[element.unit.group.key].append(element)
        return found

    def names(self, groups: Iterable[str]) -> str:
        """Of the factions that these groups belong to."""
        owners = {self.board.groups[key].faction for key in groups if key in self.board.groups}
        return " and ".join(f.name for key, f in self.factions.items() if key in owners)

    def flush(self) -> None:
        Bulletin.objects.publish(self._bulletins)
        Roll.objects.bulk_create(self._rolls)
        self._bulletins, self._rolls = [], []

    def save(self) -> None:
        """Write the news, and keep the turn as it now stands."""
        self.flush()
        situation = self.situation
        situation.control, situation.groups_json = self.board.control, as_json(self.board.groups)
        situation.sightings_json = as_json(self.sightings)
        situation.conduct_json = as_json(self.conduct)
        situation.save()
