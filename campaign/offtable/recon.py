"""Recon orders, carried out once everyone has moved (CA-11)."""

from campaign.history.models import Heading
from campaign.theatre.proceedings import Proceedings
from rules.campaign.offtable.recon import enemies_in, patrol, sighting_in_words
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import OrderKind
from rules.engine.dice import Dice


def patrols_send(proceedings: Proceedings) -> None:
    if not (orders := proceedings.ordered_to(OrderKind.RECON)):
        return
    fighting = {key for fight in proceedings.fights() for key in fight.groups}
    for key, order in orders.items():
        group = proceedings.board.groups[key]
        if key in fighting:
            text = f"{group.name} was attacked, and could not scout."
            proceedings.tell(group.faction, Heading.INTELLIGENCE, text, group.sector)
        else:
            patrol_send(proceedings, group, order.target, proceedings.turn.dice())


def patrol_send(proceedings: Proceedings, group: Group, sector: str, dice: Dice) -> None:
    """Allies share what is found, and the enemy never learns of it."""
    board, readers = proceedings.board, [group.faction]
    found = "found no enemy"
    if enemies_in(board, sector, group):
        check, sightings = patrol(board, group, sector, proceedings.turn.number, dice)
        proceedings.record(group.faction, [check])
        proceedings.sight(group.faction, sightings)
        found = "learned only that something is there"
        if sightings:
            names = proceedings.factions
            seen = (sighting_in_words(each, names[each.faction].name) for each in sightings)
            found = f"found {'; and '.join(seen)}"
            readers = [key for key, side in board.sides.items() if side == board.side_of(group)]
    text = f"{group.name} scouted {board.atlas.name(sector)} and {found}."
    for reader in readers:
        proceedings.tell(reader, Heading.INTELLIGENCE, text, sector)
