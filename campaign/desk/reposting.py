"""Posting the difference between two versions of a battle against one unit as it is today."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from campaign.desk.debts import Debts
from campaign.desk.models import Change, LooseEnd
from campaign.desk.record import changes_among
from campaign.desk.units import Condition, element_set, is_being_replaced
from campaign.desk.versions import Versions
from campaign.forces.models import Element, ElementStatus, Unit
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.history.telling import in_a_sentence
from campaign.logistics.models import Cause
from campaign.logistics.quartermaster import Quartermaster
from campaign.war.aftermath import STATUS_AFTER
from campaign.war.models import Engagement
from rules.campaign.aftermath import ElementAftermath, UnitAftermath
from rules.campaign.leaders import leader_name
from rules.campaign.stores import in_words, store_label
from rules.engine.troops import Confidence

_SINCE = {
    ElementStatus.FIT: "has since been rebuilt",
    ElementStatus.WRECK: "has since been knocked out",
    ElementStatus.RETURNING: "has since gone missing",
    ElementStatus.LOST: "has since been destroyed",
}


@dataclass
class Reposting:
    """It changes the unit in memory, and lists what it did and what it could not do."""

    staff: Quartermaster
    engagement: Engagement
    versions: Versions
    unit: Unit
    has_fought_since: bool
    changes: list[Change] = field(default_factory=list)
    elsewhere: dict[Unit, list[Change]] = field(default_factory=dict)
    loose_ends: list[LooseEnd] = field(default_factory=list)

    def post_elements(self, heirs: Mapping[tuple[int, str], tuple[int, str]]) -> None:
        """One that has been transferred is followed to the unit that it is in now."""
        serving = {(u.pk, e.key): e for u in self.staff.units for e in u.establishment}
        for was, now in zip(*map(_in_order, (self.versions.old, self.versions.new)), strict=True):
            place = (self.unit.pk, was.key.rpartition(".")[2])
            while place in heirs:
                place = heirs[place]
            if condition_after(was) != condition_after(now):
                self._element(was, serving.get(place), condition_after(now))

    def post_the_rest(self, debts: Debts) -> None:
        old, new = self.versions.old, self.versions.new
        self._experience(old, new)
        self._confidence(old, new)
        self._leader(old, new)
        self._stores(old, new, debts)

    def tallies(self) -> Iterator[Line]:
        """Lines that put the totals of its history right. What is withdrawn counts against them."""
        old, new = self.versions.old, self.versions.new
        where = in_a_sentence(self.engagement.title)
        figures = (
            (Happening.BATTLE, "Battles fought", old.fought, new.fought),
            (Happening.KILL, "Kills", len(old.kills), len(new.kills)),
            (Happening.LOSS, "Losses", _losses(old), _losses(new)),
            (Happening.PROMOTION, "Promotions", old.promoted, new.promoted),
        )
        for kind, what, was, now in figures:
            if was != now:
                yield Line(kind, f"{what} at {where} amended from {was:d} to {now:d}.", now - was)
        for honour in (each for each in old.honours if each not in new.honours):
            yield Line(Happening.HONOUR, f"Withdrawn: {honour}", -1)
        yield from (Line(Happening.HONOUR, h) for h in new.honours if h not in old.honours)

    def _element(self, fate: ElementAftermath, element: Element | None, new: Condition) -> None:
        old = condition_after(fate)
        if why_not := self._overtaken(element, old, new):
            self._leave(f"{fate.name} should have come out {new}, not {old}, but {why_not}.")
            return
        assert element is not None
        today, turn = Condition.of(element), self.engagement.turn
        back = turn.number + 1 + turn.rules.team_absence
        if new.status == ElementStatus.RETURNING and back <= self.staff.turn.number:
            new = new._replace(status=ElementStatus.FIT)
        if new.status == today.status == ElementStatus.FIT:
            if mended := {*old.damage} - {*new.damage} - {*today.damage}:
                what = " or ".join(sorted(mended))
                self._leave(f"{fate.name} was never {what}, but spares have since gone on it.")
            damage = ({*today.damage} - ({*old.damage} - {*new.damage})) | {*new.damage} - {
                *old.damage
            }
            new = Condition(new.status, tuple(sorted(damage)))
        element_set(self.staff, element, new, back)
        changes = (
            self.changes
            if element.unit == self.unit
            else self.elsewhere.setdefault(element.unit, [])
        )
        changes += changes_among((element.name, today, new))

    def _overtaken(self, element: Element | None, old: Condition, new: Condition) -> str:
        if element is None:
            return "has since been replaced or struck off"
        if is_being_replaced(self.staff, element):
            return "a replacement for it is on order"
        came_back = (old.status, element.status) == (ElementStatus.RETURNING, ElementStatus.FIT)
        return (
            ""
            if came_back or element.status == old.status
            else _SINCE[ElementStatus(element.status)]
        )

    def _experience(self, old: UnitAftermath, new: UnitAftermath) -> None:
        was, now, unit = old.after, new.after, self.unit
        if (was.quality, was.experience) == (now.quality, now.experience):
            return
        due = f"{now.quality} with experience {now.experience}"
        if unit.quality != was.quality:
            self._leave(f"It should have come out {due}, but has since become {unit.quality}.")
            return
        experience = max(0, unit.experience + now.experience - was.experience)
        self._set(quality=now.quality, experience=experience)

    def _confidence(self, old: UnitAftermath, new: UnitAftermath) -> None:
        """A later battle has the last word. Rest since then closes the gap."""
        if self.has_fought_since:
            return
        rest = self.staff.turn.number - self.engagement.turn.number
        was, now = (each.after.confidence.shifted(rest).rank for each in (old, new))
        self._set(confidence=Confidence(self.unit.confidence).shifted(now - was))

    def _leader(self, old: UnitAftermath, new: UnitAftermath) -> None:
        was, now, unit = old.after, new.after, self.unit
        replaced = old.leader_lost != new.leader_lost
        if (replaced or was.leadership != now.leadership) and (
            unit.leadership != was.leadership or (replaced and self.has_fought_since)
        ):
            fate = "fallen" if new.leader_lost else "lived"
            self._leave(
                f"Its leader should have {fate}, leaving leadership {now.leadership}, but the "
                "unit has moved on since."
            )
            return
        unit.leader_wins = max(0, unit.leader_wins + now.leader_wins - was.leader_wins)
        self._set(leadership=unit.leadership + now.leadership - was.leadership)
        if replaced:
            self._set(leader=self._leader_after(new))

    def _leader_after(self, new: UnitAftermath) -> str:
        turn = self.engagement.turn
        if new.leader_lost:
            return leader_name(turn.campaign.seed, f"{turn.number}/{new.key}/successor")
        then = turn.checkpoint["units"].get(str(self.unit.uuid), {})
        return str(then.get("leader", self.unit.leader))

    def _stores(self, old: UnitAftermath, new: UnitAftermath, debts: Debts) -> None:
        """What comes back fills the unit, and then the depot. What is owed comes from the unit."""
        was, now = (Counter(each.spent) + Counter(each.lost) for each in (old, new))
        books, note = self.staff.books, f"Amendment of {self.engagement}"
        account, room = books.of(self.unit), self.staff.needs(self.unit).lacking
        before = books.held(account)
        refund = debts.left_of(self.staff.faction, self.unit, was - now)
        aboard = Counter({s: min(n, room.get(s, 0)) for s, n in refund.items()})
        spare, paid = refund - aboard, (now - was) & Counter(before)
        books.move(books.spent, account, aboard, Cause.UMPIRE, note)
        books.move(books.spent, self.staff.store_room, spare, Cause.UMPIRE, note)
        books.move(account, books.spent, paid, Cause.UMPIRE, note)
        after = books.held(account)
        self.changes += changes_among(
            *((store_label(s), before.get(s, 0), after.get(s, 0)) for s in sorted(before | after))
        )
        if spare:
            self.changes.append(Change("Back to the depot", "nothing", in_words(spare)))
        debts.owe(self.staff.faction, self.unit, now - was - paid)

    def _set(self, **traits: object) -> None:
        for name, value in traits.items():
            self.changes += changes_among((name.capitalize(), getattr(self.unit, name), value))
            setattr(self.unit, name, value)

    def _leave(self, text: str) -> None:
        text = f"{self.unit} of {self.staff.faction}, {self.engagement}: {text}"
        self.loose_ends.append(
            LooseEnd(turn=self.staff.turn, faction=self.staff.faction, unit=self.unit, text=text)
        )


def condition_after(fate: ElementAftermath) -> Condition:
    return Condition(STATUS_AFTER[fate.sequel], tuple(sorted(fate.damage)) if fate.intact else ())


def _in_order(result: UnitAftermath) -> list[ElementAftermath]:
    return sorted(result.elements, key=lambda element: element.key)


def _losses(result: UnitAftermath) -> int:
    return sum(condition_after(each).status != ElementStatus.FIT for each in result.elements)
