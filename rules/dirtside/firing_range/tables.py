"""Each weapon's odds, by range and cover."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from rules.dirtside import weapons
from rules.dirtside.aide.chances import effectiveness_chances, shot_chances
from rules.dirtside.arms import Arms, System, armoury
from rules.dirtside.design.spec import Design, Team, Vehicle
from rules.dirtside.design.words import capital
from rules.dirtside.equipment import Artillery, Mobility, Munition
from rules.dirtside.firing_range import butts
from rules.dirtside.firing_range.butts import FIRER, TARGET, Butts, Situation
from rules.dirtside.firing_range.stated import Asking, stated_firer, stated_target
from rules.dirtside.game.aiming import aim
from rules.dirtside.game.shells import Burst, blows_from_above
from rules.dirtside.odds import Odds, draw_odds, repeated
from rules.engine.decisions import Refused
from rules.engine.odds import OddsCell, OddsColumn, OddsRow, OddsSheet, OddsTable, Outcome
from rules.engine.troops import Quality
from rules.engine.workshop import Entries
from rules.ww2.shells import draw_on
from rules.ww2.sights import hasty_share
from rules.ww2.spec import CannonType

CONVERGED_GUNS = (1, 2, 3, 4, 6)
_REASONS = {
    "below_d4": "Its die would be below a D4",
    "damaged_long_range": "Too far when damaged",
    "out_of_range": "Out of range",
    "obscured": "Too far on the move",
}


def odds_sheet(entries: Entries, firer: Design | None, target: Design | None) -> OddsSheet:
    of_firer, of_target, ask = Asking(entries), Asking(entries), Asking(entries)
    firer, only = (firer, None) if firer else stated_firer(of_firer)
    carried = [arms for name, arms in armoury(firer).items() if only in (None, name)]
    guns, missiles, iavrs = (
        any(arms.system is system for arms in carried)
        for system in (System.GUN, System.MISSILE, System.IAVR)
    )
    target = target or stated_target(of_target, guns=guns, missiles=missiles, iavrs=iavrs)
    vehicle = isinstance(target, Vehicle)
    faced = vehicle and (guns or missiles or iavrs)
    share = hasty_share([firer])
    pair = Butts(
        firer,
        target,
        front=not (faced and ask.whether("flank", "Face hit", "Front", "Side or rear")),
        moving=guns
        and vehicle
        and ask.whether("moving", "Firer moves", f"Up to {share}", f"Over {share}"),
        damaged=guns and ask.whether("damaged", "Firer is", "Intact", "Damaged"),
    )
    tables = [_direct(pair, arms) for arms in carried]
    if isinstance(firer, Vehicle) and firer.period:
        lvc = any(gun.type is CannonType.LVC for gun in firer.period.guns)
        if firer.dfo_loads:
            tables.append(_totalled_barrage(pair, "Bombs", "bomb"))
        elif firer.artillery or (lvc and firer.mobility is not Mobility.AEROSPACE):
            tables.append(_totalled_barrage(pair, "HE" + " as artillery" * bool(firer.artillery)))
    elif isinstance(firer, Vehicle) and firer.artillery:
        tables[:0] = _barrages(pair, firer.artillery)
    tables.sort(key=lambda table: not table.rows)
    return OddsSheet(of_firer.fields, of_target.fields, ask.fields, tuple(tables), '"')


def _direct(pair: Butts, arms: Arms) -> OddsTable:
    count = len(arms.launchers) or arms.barrels
    name = capital(arms.name) + f" × {count}" * (count > 1)
    try:
        _shot(pair, arms, 0, butts.OPEN)
    except Refused as stop:
        return OddsTable(name, note=stop.refusal.message.partition(". ")[0].rstrip(".") + ".")
    reaches = _reaches(pair, arms)
    columns = tuple(
        OddsColumn(f'{near} to {far}"' if near else f'Up to {far}"', far)
        for near, far in zip((0, *reaches), reaches, strict=False)
    )
    situations = butts.OF_A_TEAM if isinstance(pair.target, Team) else butts.OF_A_VEHICLE
    rows = _rows((s, tuple(_cell(pair, arms, far, s) for far in reaches)) for s in situations)
    return OddsTable(name, "Range", columns, rows, " ".join(_notes(pair, arms)))


def _reaches(pair: Butts, arms: Arms) -> Sequence[int]:
    if arms.gun is None:
        return (arms.reach,)
    if isinstance(pair.target, Team):
        return (weapons.range_on_infantry(arms.gun, bands_worse=pair.damaged) or 0,)
    return weapons.range_limits(arms.gun)


def _cell(pair: Butts, arms: Arms, inches: int, situation: Situation) -> OddsCell:
    try:
        return _shot(pair, arms, inches, situation)
    except Refused as stop:
        return OddsCell(why_not=_REASONS.get(stop.refusal.code, stop.refusal.message))


def _shot(pair: Butts, arms: Arms, inches: int, situation: Situation) -> OddsCell:
    scene = pair.scene(inches, situation)
    firer, target = scene.state.elements[FIRER], scene.state.elements[TARGET]
    chances = shot_chances(scene, firer, aim(scene, firer, arms, target, then_move=pair.moving))
    return OddsCell(tuple(Outcome(c.label, Fraction(c.numerator, c.denominator)) for c in chances))


def _notes(pair: Butts, arms: Arms) -> Iterator[str]:
    if isinstance(pair.firer, Team) and not arms.launchers:
        every, half, _ = effectiveness_chances(Quality.REGULAR.die, 2)
        yield (
            "For a team that aims. In a Regular unit with leadership 2, all aim "
            f"{every.numerator / every.denominator:.1%} of the time, and half "
            f"{half.numerator / half.denominator:.1%}."
        )
    if arms.launchers:
        yield "No area defence is in the way."
    if arms.gun and isinstance(pair.target, Vehicle):
        yield "Opportunity fire and a pop-up count as soft cover."
    if any(
        _mobility(each) in (Mobility.VTOL, Mobility.AEROSPACE) for each in (pair.firer, pair.target)
    ):
        yield "Aircraft are taken to be on the ground."


def _mobility(design: Design) -> Mobility | None:
    return design.mobility if isinstance(design, Vehicle) else None


def _barrages(pair: Butts, artillery: Artillery) -> Iterator[OddsTable]:
    columns = tuple(OddsColumn(f"{guns} gun{'s' * (guns > 1)}") for guns in CONVERGED_GUNS)
    note = "For one element in the beaten zone, at any range. An open sheaf counts as one gun."
    modular = isinstance(pair.target, Vehicle) and bool(pair.target.modules)
    fate = "Thickest module lost" if modular else "Kill"
    for munition in (Munition.HEF, Munition.MAK):
        rows = _rows(
            (situation, tuple(_sheaf(one, guns, fate) for guns in CONVERGED_GUNS))
            for situation in (butts.OPEN, butts.DUG_IN)
            for one in [_burst(pair, artillery, munition, situation)]
        )
        name = f"{capital(artillery)} artillery, {munition}"
        yield OddsTable(name, "Converged sheaf", columns, rows, note)


def _totalled_barrage(pair: Butts, name: str, each: str = "tube") -> OddsTable:
    def cell(tubes: int, situation: Situation) -> OddsCell:
        draw = draw_on(pair.target, tubes, dug_in=situation.dug_in)
        return _sheaf(draw_odds(draw) if draw else Odds(), 1, "Kill")

    columns = tuple(OddsColumn(f"{tubes} {each}{'s' * (tubes > 1)}") for tubes in CONVERGED_GUNS)
    situations = butts.OPEN, butts.DUG_IN
    rows = _rows((s, tuple(cell(tubes, s) for tubes in CONVERGED_GUNS)) for s in situations)
    note = "For one element under the template, once they have landed on it."
    return OddsTable(name, f"{capital(each)}s on the template", columns, rows, note)


def _burst(pair: Butts, artillery: Artillery, munition: Munition, situation: Situation) -> Odds:
    target = pair.scene(0, situation).state.elements[TARGET]
    team = target.team is not None
    validity = weapons.shell_validity(munition, team=team, dug_in=target.dug_in)
    shell = Burst(munition, weapons.shell_chits(artillery, team=team), "", "")
    blows = blows_from_above(target, shell, validity) if validity else []
    draws = (draw_odds(blow.draw) for blow in blows)
    return min(draws, key=lambda odds: odds.knocked_out, default=Odds())


def _sheaf(one: Odds, guns: int, fate: str) -> OddsCell:
    odds = repeated(one, guns)
    lesser = [Outcome("Damage", odds.damaged)] if odds.damaged else []
    return OddsCell((Outcome(fate, odds.knocked_out), *lesser))


def _rows(found: Iterable[tuple[Situation, tuple[OddsCell, ...]]]) -> tuple[OddsRow, ...]:
    """Covers that come to the same share a row."""
    alike: dict[tuple[OddsCell, ...], list[str]] = {}
    for situation, cells in found:
        alike.setdefault(cells, []).append(situation.label)
    if len(alike) == 1:
        return (OddsRow("In any cover", *alike),)
    return tuple(OddsRow(capital(_either(labels)), cells) for cells, labels in alike.items())


def _either(labels: Sequence[str]) -> str:
    *others, last = labels
    return f"{', '.join(others)} or {last}" if others else last
