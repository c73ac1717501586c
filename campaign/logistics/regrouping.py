"""Transfers, splits and merges (CA-29). Each can be previewed by the code that carries it out.

An element that moves is closed in its old unit and entered anew in the other, so that both units'
records stay whole and a rollback needs nothing more than their statuses.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from msgspec.structs import asdict, replace

from accounts.models import User
from campaign.forces.locks import checked_name, require_unlike
from campaign.forces.models import ON_STRENGTH, Element, ElementStatus, Unit, UnitStatus
from campaign.history.models import Happening
from campaign.history.services import Line
from campaign.logistics import recruits
from campaign.logistics.counter import faction_of, out_of_battle, staff_of
from campaign.logistics.models import Cause
from campaign.logistics.needs import appetite_of, dilution_by
from campaign.logistics.quartermaster import Quartermaster
from core.errors import RefusedError
from rules.campaign.aftermath import Mettle
from rules.campaign.experience import Dilution
from rules.campaign.regrouping import regrouped
from rules.campaign.stores import in_words, is_munition, lacking, lost_in_battle
from rules.engine.setup import Posting
from rules.engine.troops import Confidence, Quality
from rules.forces.names import element_names


@dataclass(frozen=True)
class Preview:
    """How the unit that takes the elements will stand. With a `test`, it may drop a level."""

    elements: list[Element]
    stores: dict[str, int]
    before: Mettle
    after: Mettle
    leader: str
    test: bool = False

    @property
    def cargo(self) -> str:
        return in_words(self.stores)


class Regrouping:
    """Elements of `source` going to `target` or, with none, to a new unit. It refuses at once
    what cannot be done. With no `chosen` elements, the two merge by the book's rule."""

    def __init__(
        self,
        staff: Quartermaster,
        source: Unit,
        target: Unit | None,
        chosen: Collection[UUID] | None = None,
    ) -> None:
        self._staff = staff
        self._merging = chosen is None
        self.source = _serving(staff, source)
        self.target = _serving(staff, target) if target else None
        everyone = self.source.elements_that_are(*ON_STRENGTH)
        self.moving = everyone if chosen is None else self._with_riders(chosen)
        self._is_whole = len(self.moving) == len(everyone)
        if self.target:
            self._check_target(self.target)
        elif self._is_whole:
            message = f"Leave at least one element in {source}."
            raise RefusedError("nothing_left", message, "elements")

    def preview(self) -> Preview:
        source, target, stores = self.source, self.target, self._stores()
        if target is None:
            after = Mettle(
                Quality(source.quality),
                source.experience,
                Confidence(source.confidence),
                recruits.NEW_LEADERSHIP,
            )
            return Preview(self.moving, stores, source.mettle, after, "")
        if self._merging:
            after = merged(target, source)
            leader = source.leader if source.leadership < target.leadership else target.leader
            return Preview(self.moving, stores, target.mettle, after, leader)
        effect, after = Dilution.NONE, target.mettle
        if self._dilutes(target):
            effect = dilution_by(target, len(self.moving), self._staff.rules)
        if effect is Dilution.DROP:
            after = replace(after, quality=after.quality.shifted(-1), experience=0)
        is_tested = effect is Dilution.TEST
        return Preview(self.moving, stores, target.mettle, after, target.leader, is_tested)

    def carry_out(self, name: str = "") -> Unit:
        staff, source, preview = self._staff, self.source, self.preview()
        named, lines = ", ".join(element.name for element in self.moving), []
        if self.target is None:
            target = self._split_off(name, preview.after)
            lines.append(Line(Happening.MUSTER, f"Split from {source}, under {target.leader}."))
        elif self._merging:
            target = self.target
            self._regroup(target, preview)
            under = f", under {target.leader}" if target.leader else ""
            told = f"{source} merged into it. It is {target.quality}{under}."
            lines.append(Line(Happening.REINFORCEMENT, told, len(self.moving)))
        else:
            target = self.target
            told = f"{named} joined from {source}."
            lines.append(Line(Happening.REINFORCEMENT, told, len(self.moving)))
            if self._dilutes(target):
                lines += recruits.absorb(staff, target, len(self.moving))
        self._hand_over_munitions(target)
        self._move(target)
        staff.books.move(
            staff.books.of(source), staff.books.of(target), preview.stores, Cause.TRANSFER
        )
        if self._is_whole:
            self._disband(target)
        told = f"Merged into {target}." if self._is_whole else f"{named} left for {target}."
        staff.rear.journal.history(source, Line(Happening.NOTE, told))
        staff.rear.journal.history(target, *lines)
        staff.rear.journal.changed(source, target)
        return target

    def _with_riders(self, chosen: Collection[UUID]) -> list[Element]:
        """Passengers go with their carrier."""
        everyone = self.source.elements_that_are(*ON_STRENGTH)
        picked = {element.pk for element in everyone if element.uuid in chosen}
        if not picked or len(picked) < len(set(chosen)):
            message = f"Choose from the elements that {self.source} now has."
            raise RefusedError("no_such_element", message, "elements")
        return [e for e in everyone if e.pk in picked or e.carrier_id in picked]

    def _check_target(self, target: Unit) -> None:
        staff, source = self._staff, self.source
        if target is source:
            raise RefusedError("same_unit", "Choose another unit.", "to")
        if target.group.sector != source.group.sector:
            message = f"{source} and {target} are in different sectors."
            raise RefusedError("far_apart", message, "to", status=409)
        if (source.posting == Posting.ORBIT) != (target.posting == Posting.ORBIT):
            aloft = source if source.posting == Posting.ORBIT else target
            message = f"{aloft} is in orbit, and exchanges no elements with the ground."
            raise RefusedError("in_orbit", message, "to", status=409)
        for unit in (source, target) if self._merging else ():
            if not unit.is_worn:
                message = f"Only worn units can merge, and {unit} is at full strength."
                raise RefusedError("not_worn", f"{message} Transfer elements instead.", "to")
        designs = [*recruits.designs_in(target), *(element.design for element in self.moving)]
        if why := recruits.misfit(staff, target.name, designs):
            raise RefusedError("does_not_fit", why, "to", status=409)

    def _dilutes(self, target: Unit) -> bool:
        return Quality(self.source.quality).rank < Quality(target.quality).rank

    def _stores(self) -> dict[str, int]:
        """Guns take their own rounds. A new unit also takes its share of everything else."""
        held, fit = self._staff.needs(self.source).held, self.source.fit_elements
        if self._is_whole:
            return dict(held)
        staying = [element for element in fit if element not in self.moving]
        going = lost_in_battle(appetite_of(fit), appetite_of(staying), held)
        if self.target is None and staying:
            used = appetite_of(self.moving).full_load({}, self._staff.rules)
            going |= {s: n // 2 for s, n in held.items() if s in used and not is_munition(s)}
        return lacking(going, {})

    def _split_off(self, name: str, mettle: Mettle) -> Unit:
        staff, source = self._staff, self.source
        if name := checked_name(name) if name.strip() else "":
            require_unlike(name, [unit.name for unit in staff.units], staff.faction)
        kept = ("posting", "replacements", "diluted", "hunger", "priority")
        return recruits.unit_form(
            staff,
            source.group,
            name,
            self.moving[0].design,
            quality=mettle.quality,
            experience=mettle.experience,
            confidence=mettle.confidence,
            **{field: getattr(source, field) for field in kept},
        )

    def _regroup(self, target: Unit, preview: Preview) -> None:
        source, larger = self.source, max(target, self.source, key=_size)
        for field, value in asdict(preview.after).items():
            setattr(target, field, value)
        target.leader, target.diluted = preview.leader, larger.diluted
        target.replacements += source.replacements
        target.hunger = max(target.hunger, source.hunger)
        self._staff.rear.journal.changed(target)

    def _hand_over_munitions(self, target: Unit) -> None:
        """A battery's full load is so many markers whatever its guns; a flight's is pooled."""
        source, leaving = self.source, appetite_of(self.moving)
        if leaving.racks:
            share = leaving.share_of(source.munitions, appetite_of(source.establishment))
            target.munitions = dict(Counter(target.munitions) + Counter(share))
            source.munitions = lacking(source.munitions, share)
        elif leaving.guns and not target.munitions:
            target.munitions = dict(source.munitions)

    def _move(self, target: Unit) -> None:
        journal, heirs = self._staff.rear.journal, {}
        for old in self.moving:
            vacancies = target.elements_that_are(ElementStatus.LOST)
            if place := next((e for e in vacancies if e.design.kind == old.design.kind), None):
                place.status = ElementStatus.STRUCK_OFF
                journal.changed(place)
            taken = [element.name for element in target.establishment]
            name = next(element_names(target.name, taken)) if old.name in taken else old.name
            kept = ("design", "status", "damage", "captured", "attached", "returns_on")
            new = Element(name=name, came_from=old, **{f: getattr(old, f) for f in kept})
            heirs[old.pk] = journal.enrol(target, new)
        for old in self.moving:
            if old.carrier_id in heirs:
                journal.embark(heirs[old.pk], heirs[old.carrier_id])
            old.status, old.returns_on = ElementStatus.TRANSFERRED, None
        journal.changed(*self.moving)
        recruits.vacancies_trim(self._staff, target)

    def _disband(self, target: Unit) -> None:
        source = self.source
        for vacancy in source.elements_that_are(ElementStatus.LOST):
            vacancy.status = ElementStatus.STRUCK_OFF
            self._staff.rear.journal.changed(vacancy)
        source.status, source.merged_into = UnitStatus.MERGED, target
        target.is_command |= source.is_command and source.group == target.group
        source.is_command = False


@transaction.atomic
def elements_transfer(
    source: Unit, elements: Collection[UUID], to: Unit, *, by: User | None = None
) -> Unit:
    """Gives the unit that has them. Asking again does nothing."""
    with staff_of(faction_of(source), by) as staff:
        return _went_to(source, elements) or Regrouping(staff, source, to, elements).carry_out()


@transaction.atomic
def unit_split(
    source: Unit, elements: Collection[UUID], name: str = "", *, by: User | None = None
) -> Unit:
    """Gives the new unit. Asking again gives the same one."""
    with staff_of(faction_of(source), by) as staff:
        done = _went_to(source, elements)
        return done or Regrouping(staff, source, None, elements).carry_out(name)


@transaction.atomic
def units_merge(source: Unit, into: Unit, *, by: User | None = None) -> Unit:
    """`source` ends, and keeps its history. Asking again does nothing."""
    with staff_of(faction_of(source), by) as staff:
        if Unit.objects.filter(pk=source.pk, status=UnitStatus.MERGED, merged_into=into).exists():
            return into
        return Regrouping(staff, source, into).carry_out()


def merged(joined: Unit, joiner: Unit) -> Mettle:
    return regrouped(joined.mettle, _size(joined), joiner.mettle, _size(joiner))


def _went_to(source: Unit, elements: Collection[UUID]) -> Unit | None:
    """Where all of these elements have gone already, if they have."""
    heirs = Element.objects.filter(
        came_from__unit=source,
        came_from__uuid__in=elements,
        came_from__status=ElementStatus.TRANSFERRED,
    ).exclude(status=ElementStatus.UNDONE)
    found = list(heirs.select_related("unit"))
    return found[0].unit if found and len(found) == len(set(elements)) else None


def _serving(staff: Quartermaster, unit: Unit) -> Unit:
    unit = out_of_battle(staff, unit)
    if not unit.is_active:
        raise RefusedError("unit_destroyed", f"{unit} has been destroyed.", status=409)
    return unit


def _size(unit: Unit) -> int:
    return len(unit.fit_elements)
