"""A war on a map whose turns are only their logistics: groups are put where a test wants them."""

from campaign.atlas.models import Control
from campaign.logistics import phases
from campaign.logistics.ledger import Books
from campaign.logistics.models import Cause, LedgerEntry
from campaign.logistics.needs import holdings_of
from campaign.logistics.selectors import places_of, staff_to_read, supply_of
from campaign.theatre.models import Situation
from campaign.war.checkpoints import checkpoint_take
from campaign.war.models import Phase
from rules.campaign.atlas import Atlas, Route, Sector
from tests.support.theatre import MapWar


def long_road(length=8, capacity=None, **extras):
    """Blue holds s0, with its depot, and all but the last sector. `extras` are by sector."""
    sectors = [
        {"held_by": 1, "home": n == 0, "depot": n == 0, **extras.get(f"s{n}", {})}
        for n in range(length)
    ]
    sectors[-1] = {"held_by": 2, "home": True, "depot": True}
    return Atlas(
        sectors=tuple(
            Sector(key=f"s{n}", name=f"S{n}", at=(50 + 100 * n, 200), **fields)
            for n, fields in enumerate(sectors)
        ),
        routes=tuple(Route((f"s{n}", f"s{n + 1}"), capacity=capacity) for n in range(length - 1)),
    )


class Front(MapWar):
    def key(self, group):
        return self.group(group).key

    def put(self, group, sector):
        self.groups.filter(name=group).update(sector=sector)

    def take(self, sector, faction):
        Control.objects.update_or_create(
            campaign=self.campaign, sector=sector, defaults={"faction": faction}
        )

    def held(self, name):
        unit = self.unit(name)
        return holdings_of(unit.force.faction).of(unit)

    def use_up(self, name, **stock):
        unit = self.unit(name)
        books = Books(self.turn, unit.force.faction)
        books.move(books.of(unit), books.spent, stock, Cause.BATTLE)

    def depots(self, faction=None):
        return {p.sector: p.stock for p in places_of(staff_to_read(faction or self.blue))}

    def funds(self, faction=None):
        return staff_to_read(faction or self.blue).funds

    def convoys(self):
        return [(mark.sector, mark.cargo) for mark in supply_of(self.blue).convoys]

    def card(self, name):
        return next(card for card in supply_of(self.blue).cards if card.needs.unit.name == name)

    def moved(self, cause, store):
        entries = LedgerEntry.objects.filter(source__faction=self.blue, cause=cause, store=store)
        return sum(entries.values_list("quantity", flat=True))

    def drive(self, *args, **how):
        return phases.convoys_move(self.turn, *args, **how)

    def upkeep(self, refit=(), hold=()):
        """Close the turn, and open the next."""
        turn = self.turn
        phases.upkeep(turn, refit=set(map(self.key, refit)), hold=set(map(self.key, hold)))
        opened = self.campaign.turns.create(
            number=turn.number + 1,
            timeline=self.campaign.timeline,
            phase=Phase.ORDERS,
            settings=self.campaign.settings,
            checkpoint=checkpoint_take(self.campaign),
        )
        Situation.objects.create(turn=opened)

    def rest(self, turns=1, **orders):
        for _ in range(turns):
            self.drive()
            self.upkeep(**orders)
