"""Real units as the gunnery rules see them, and what a fall of shells does to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from campaign.designs.models import Design
from campaign.forces.models import Unit
from campaign.history.models import Happening, Heading
from campaign.history.services import Line
from campaign.logistics import casualties
from campaign.logistics.models import Cause
from campaign.logistics.needs import appetite_of
from campaign.logistics.quartermaster import Quartermaster, staffs_of
from campaign.logistics.rear import Rear
from campaign.offtable.models import FireMission
from campaign.theatre.proceedings import Proceedings
from rules.campaign.offtable.cannonade import Cannonade, Mission
from rules.campaign.rolls import Check
from rules.campaign.theatre.board import Group
from rules.campaign.theatre.orders import OrderKind, counted
from rules.engine.gunnery import Hit, Troop
from rules.engine.setup import ElementSetup, Posting, UnitSetup
from rules.registry import ruleset_named

_WORDS = {
    FireMission.Kind.BOMBARDMENT: "bombardment",
    FireMission.Kind.COUNTER_BATTERY: "counter-battery fire",
}


class Shelling:
    """Units are named by their battle keys. Its caller saves the rear."""

    def __init__(self, proceedings: Proceedings, rear: Rear, groups: Iterable[Group]) -> None:
        self.proceedings = proceedings
        self.units: dict[str, Unit] = {}
        self._rear = rear
        self._staffs = {staff.faction.pk: staff for staff in staffs_of(rear)}
        self._rosters: dict[str, list[str]] = defaultdict(list)
        self._design = cache(Design.as_setup)
        keys = {group.key for group in groups}
        for unit in (unit for staff in self._staffs.values() for unit in staff.free_units):
            if unit.group.key in keys:
                self.units[unit.battle_key] = unit
                self._rosters[unit.group.key].append(unit.battle_key)

    def units_of(self, group: Group, *, in_orbit: bool = True) -> list[str]:
        units = ((key, self.units[key]) for key in self._rosters[group.key])
        return [k for k, u in units if u.fit_elements and (in_orbit or u.posting != Posting.ORBIT)]

    def cannonade(self, occasion: str, groups: Iterable[Group]) -> Cannonade:
        """Among these groups, as they now stand."""
        turn, campaign = self.proceedings.turn, self.proceedings.campaign
        holding = self.proceedings.ordered_to(OrderKind.HOLD)
        troops = {
            key: self._troop(self.units[key], dug_in=group.key in holding)
            for group in {group.key: group for group in groups}.values()
            for key in self.units_of(group)
        }
        gunnery = ruleset_named(campaign.ruleset).gunnery
        return Cannonade(troops, gunnery, turn.rules, turn.dice(occasion), campaign.house_rules)

    def land(self, missions: Sequence[Mission], kind: FireMission.Kind) -> None:
        """Every marker is spent before any gun is lost."""
        for mission in missions:
            self._spend(mission, kind)
        FireMission.objects.bulk_create([self._fall(mission, kind) for mission in missions])

    def searched(self, key: str, check: Check, shelled: str) -> None:
        unit = self.units[key]
        faction, did = self._staff(unit).faction.key, "located" if check.passed else "did not find"
        self.proceedings.record(faction, [check], unit.pk)
        self.tell(faction, f"{unit} {did} the guns that shelled {self.place(shelled)}.", shelled)

    def place(self, sector: str) -> str:
        return self.proceedings.board.atlas.name(sector)

    def tell(self, faction: str, text: str, sector: str, *, urgent: bool = False) -> None:
        self.proceedings.tell(faction, Heading.ARTILLERY, text, sector, urgent=urgent)

    def _staff(self, unit: Unit) -> Quartermaster:
        return self._staffs[unit.force.faction_id or 0]

    def _troop(self, unit: Unit, *, dug_in: bool) -> Troop:
        fit, needs = unit.fit_elements, self._staff(unit).needs(unit)
        elements = tuple(
            ElementSetup(
                key=e.battle_key, name=e.name, design=str(e.design_id), damage=tuple(e.damage)
            )
            for e in fit
        )
        markers = needs.appetite.markers(needs.held)
        setup = UnitSetup(key=unit.battle_key, name=unit.name, elements=elements, munitions=markers)
        return Troop(setup, {str(e.design_id): self._design(e.design) for e in fit}, dug_in)

    def _spend(self, mission: Mission, kind: FireMission.Kind) -> None:
        battery, sector = self.units[mission.battery], self.units[mission.target].group.sector
        books, note = self._staff(battery).books, f"For {_WORDS[kind]} in {self.place(sector)}"
        rounds = appetite_of(battery.fit_elements).stock_for({mission.munition: 1})
        books.move(books.of(battery), books.spent, rounds, Cause.BOMBARDMENT, note)

    def _fall(self, mission: Mission, kind: FireMission.Kind) -> FireMission:
        battery, target = self.units[mission.battery], self.units[mission.target]
        elements = {element.battle_key: element for element in target.fit_elements}
        struck = [(elements[hit.element], hit) for hit in mission.hits]
        lasts = self.proceedings.turn.rules.lasting_damage
        lost = [element for element, hit in struck if hit.lost]
        hurt = [(e, h) for e, h in struck if lasts and not h.lost and {*h.damage} - {*e.damage}]
        harmed = {hit.element for _, hit in hurt}
        row = FireMission(
            turn=self.proceedings.turn,
            kind=kind,
            battery=battery,
            target=target,
            sector=target.group.sector,
            munition=mission.munition,
            lost=len(lost),
            damaged=len(hurt),
            account=" ".join(_story(e.name, hit, hurt=hit.element in harmed) for e, hit in struck),
        )
        cause, journal = f"{_WORDS[kind]} in {self.place(row.sector)}", self._rear.journal
        for element, hit in hurt:
            element.damage = list(hit.damage)
            journal.changed(element)
        if hurt:
            named = "; ".join(f"{e.name} is {' and '.join(e.damage)}" for e, _ in hurt)
            journal.history(target, Line(Happening.BATTLE, f"Came under {cause}: {named}.", 0))
        if lost:
            casualties.lose(self._staff(target), target, lost, f"Lost to {cause}")
            text = f"Put {counted(len(lost), 'element')} out of action by {cause}."
            journal.history(battery, Line(Happening.KILL, text, len(lost)))
        self._report(row, mission.lots)
        return row

    def _report(self, row: FireMission, lots: Sequence[Check]) -> None:
        """The firer learns only the toll, and the target never learns who fired."""
        firer, victim = (self._staff(unit).faction.key for unit in (row.battery, row.target))
        place, kind = self.place(row.sector), FireMission.Kind(row.kind)
        at = f"a battery in {place}" if kind is FireMission.Kind.COUNTER_BATTERY else place
        tolls = [(row.lost, "put out of action"), (row.damaged, "damaged")]
        toll = " and ".join(f"{counted(n, 'element')} {fate}" for n, fate in tolls if n)
        text = f"{row.battery} fired a marker of {row.munition} at {at}: {toll or 'no effect'}."
        self.tell(firer, text, row.sector)
        text = f"{row.target} came under {_WORDS[kind]} ({row.munition}) in {place}. {row.account}"
        self.tell(victim, text, row.sector, urgent=bool(toll))
        self.proceedings.record(victim, lots, row.target.pk)


def _story(name: str, hit: Hit, *, hurt: bool) -> str:
    fate = "lost" if hit.lost else " and ".join(hit.damage) if hurt else "unharmed"
    return f"{name} was {fate}" + (f" (drew {'; '.join(hit.draws)})." if hit.draws else ".")
