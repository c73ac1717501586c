"""All that one after-action report does to a unit, worked out before anything is changed."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from rules.campaign import experience, stores
from rules.campaign.rolls import Check, Modifier, Roller
from rules.campaign.salvage import Sequel, ground_for, sequel
from rules.campaign.settings import Settings
from rules.campaign.stores import Appetite, Stock
from rules.engine.dice import Dice
from rules.engine.report import ElementReport, Fate, Report, UnitReport
from rules.engine.setup import DesignSetup, Setup
from rules.engine.troops import Confidence, Quality
from rules.engine.workshop import Profile, Workshop


class Mettle(Struct, frozen=True):
    """What a unit's people carry from battle to battle."""

    quality: Quality
    experience: int
    confidence: Confidence
    leadership: int
    leader_wins: int = 0


class ElementAftermath(Struct, frozen=True):
    key: str
    name: str
    points: int
    fate: Fate
    sequel: Sequel
    damage: tuple[str, ...]
    evacuated: bool = False

    @property
    def intact(self) -> bool:
        """It is still the unit's, with all that it carries."""
        return self.sequel is Sequel.KEPT or self.fate is Fate.ASTRAY


class Kill(Struct, frozen=True):
    by: str
    design: str
    points: int


class UnitAftermath(Struct, frozen=True, kw_only=True):
    key: str
    fought: bool
    before: Mettle
    after: Mettle
    elements: tuple[ElementAftermath, ...]
    kills: tuple[Kill, ...]
    awards: tuple[Modifier, ...]
    honours: tuple[str, ...]
    leader_lost: bool
    leader_improved: bool
    spent: dict[str, int]
    lost: dict[str, int]
    checks: tuple[Check, ...]

    @property
    def promoted(self) -> bool:
        return self.after.quality.rank > self.before.quality.rank

    @property
    def wiped_out(self) -> bool:
        return all(each.fate not in (Fate.SURVIVED, Fate.ASTRAY) for each in self.elements)

    @property
    def points_destroyed(self) -> int:
        return sum(kill.points for kill in self.kills)

    @property
    def points_lost(self) -> int:
        return sum(element.points for element in self.elements if not element.intact)


class Aftermath:
    """The reckoning of one battle. The report must already agree with its set-up."""

    def __init__(
        self, setup: Setup, report: Report, settings: Settings, workshop: Workshop, dice: Dice
    ) -> None:
        self._setup = setup
        self._report = report
        self._settings = settings
        self._workshop = workshop
        self._dice = dice
        self._names = setup.names()
        self._units = {unit.key: unit for unit in report.units}
        self._designs = {e.key: e.design for unit in setup.units for e in unit.elements}
        self._sides = {unit.key: side.key for side in setup.sides for unit in side.units}
        self._sides |= {e.key: self._sides[u.key] for u in setup.units for e in u.elements}
        self._gone = setup.units_of(report.left_early)
        self._gone |= {e.key for u in setup.units if u.key in self._gone for e in u.elements}

    def of_unit(self, key: str, before: Mettle, held: Stock) -> UnitAftermath:
        report, settings = self._units[key], self._settings
        checks: list[Check] = []
        elements = tuple(self._element(element, checks) for element in report.elements)
        kills = self._kills(report)
        won = self._report.winner == self._sides[key] and key not in self._gone
        own, destroyed = sum(e.points for e in elements), sum(kill.points for kill in kills)
        awards = experience.experience_awards(
            report, won=won, own_points=own, points_destroyed=destroyed, settings=settings
        )
        after = replace(
            before,
            experience=max(0, before.experience + sum(award.amount for award in awards)),
            confidence=report.confidence if report.fought else before.confidence,
            leadership=report.leadership,
            leader_wins=0 if report.leader_lost else before.leader_wins,
        )
        roller = Roller(self._dice, key, self._names[key])
        remains = any(e.sequel not in (Sequel.LOST, Sequel.CAPTURED) for e in elements)
        if remains and report.fought and settings.experience:
            after = self._advanced(after, roller, leader_won=won and not report.leader_lost)
        spent, lost = self._stores(report, elements, held)
        return UnitAftermath(
            key=key,
            fought=report.fought,
            before=before,
            after=after,
            elements=elements,
            kills=kills,
            awards=awards,
            honours=experience.honours(
                report,
                battle=self._setup.scenario.title,
                won=won,
                own_points=own,
                points_destroyed=destroyed,
                settings=settings,
            ),
            leader_lost=report.leader_lost,
            leader_improved=after.leadership < report.leadership,
            spent=spent,
            lost=lost,
            checks=(*checks, *roller.checks),
        )

    def _advanced(self, mettle: Mettle, roller: Roller, *, leader_won: bool) -> Mettle:
        if experience.is_promoted(mettle.quality, mettle.experience, self._settings, roller):
            mettle = replace(mettle, quality=mettle.quality.shifted(1), experience=0)
        if leader_won:
            wins = mettle.leader_wins + 1
            better = experience.leader_improves(mettle.leadership, wins, self._settings, roller)
            mettle = replace(mettle, leader_wins=wins, leadership=mettle.leadership - better)
        return mettle

    def _element(self, element: ElementReport, checks: list[Check]) -> ElementAftermath:
        key, name = element.key, self._names[element.key]
        roller = Roller(self._dice, key, name)
        ground = ground_for(self._sides[key], self._report.holds_field)
        kind, recovery = self._profile(key).kind, self._sides[key] in self._sides_with_recovery
        result = sequel(
            element,
            kind,
            ground,
            self._settings,
            roller,
            recovery=recovery,
            left_early=key in self._gone,
        )
        checks += roller.checks
        damage = element.damage if self._settings.lasting_damage else ()
        points = self._design(key).points
        return ElementAftermath(key, name, points, element.fate, result, damage, element.evacuated)

    def _kills(self, report: UnitReport) -> tuple[Kill, ...]:
        """Shells that fall on friends earn nothing."""
        return tuple(
            Kill(self._names[element.key], self._design(victim).name, self._design(victim).points)
            for element in report.elements
            for victim in element.kills
            if self._sides[victim] != self._sides[report.key]
        )

    def _stores(
        self, report: UnitReport, elements: tuple[ElementAftermath, ...], held: Stock
    ) -> tuple[dict[str, int], dict[str, int]]:
        before = Appetite.of(self._profile(e.key) for e in elements)
        after = Appetite.of(self._profile(e.key) for e in elements if e.intact)
        spent = stores.spent_in_battle(before, held, report, self._settings)
        return spent, stores.lost_in_battle(before, after, stores.lacking(held, spent))

    def _design(self, element: str) -> DesignSetup:
        return self._setup.designs[self._designs[element]]

    def _profile(self, element: str) -> Profile:
        return self._profiles[self._designs[element]]

    @cached_property
    def _sides_with_recovery(self) -> set[str]:
        running = (e for e in self._report.elements if e.fate is Fate.SURVIVED and not e.stranded)
        at_hand = (e.key for e in running if e.key not in self._gone)
        return {self._sides[key] for key in at_hand if self._profile(key).recovers}

    @cached_property
    def _profiles(self) -> Mapping[str, Profile]:
        return {key: self._workshop.profile(d.spec) for key, d in self._setup.designs.items()}
