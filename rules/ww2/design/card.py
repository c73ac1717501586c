"""The record card, read off the same tables that resolve a battle."""

from collections.abc import Iterator
from itertools import islice

from rules.dirtside import weapons
from rules.dirtside.arms import ALL_ROUND, Arms, System, armoury
from rules.dirtside.chits import KILL_NUMBER, Against
from rules.dirtside.design.card import COVER_HEADINGS, COVERS, CardRow, band_cell, coloured
from rules.dirtside.design.profile import READY_MARKERS
from rules.dirtside.design.spec import Team, Vehicle
from rules.dirtside.design.words import capital, counted, size_name
from rules.dirtside.equipment import Munition, Troops
from rules.dirtside.hit import gun_defence
from rules.dirtside.mobility import base_movement
from rules.dirtside.weapons import Band, Shelter
from rules.engine.glossary import explained
from rules.engine.workshop import CardCell, CardTable, RecordCard, Stat
from rules.ww2 import carriage, draws, shells, tables
from rules.ww2.arms import SPONSON_LEFT, SPONSON_RIGHT
from rules.ww2.design import aircraft_card
from rules.ww2.design.terms import MEANINGS
from rules.ww2.design.words import squad_name
from rules.ww2.fielding import fielded
from rules.ww2.signals import LINE_A_TURN, radio
from rules.ww2.spec import Aircraft, Blueprint, Cannon, CannonType, Machine, Sights, Squad, Trade

_KILL_NUMBER = KILL_NUMBER[Troops.MILITIA]
_GUN_HEADINGS = ("Weapon", *(band.title for band in Band), "Infantry", "Dug in")
_HE_HEADINGS = ("HE as artillery", "Vehicles", "Infantry", "Dug in")
_ON_THE_MOVE = {
    Sights.POOR: "its guns fire only if it does not move",
    Sights.VERY_BASIC: "fires freely to a quarter move, a band worse to half, then not at all",
}


def record_card(blueprint: Blueprint) -> RecordCard:
    design = fielded(blueprint)
    carried = armoury(design).values()
    small_arms = [each for each in carried if each.system in (System.RIFLES, System.APSW)]
    rows = [*map(_small_arms, small_arms)]
    if isinstance(blueprint, Squad):
        assert isinstance(design, Team)
        stats, notes = _squad_stats(blueprint, design), _squad_notes(blueprint)
        chits = CardCell("Close assault", note=counted(tables.assault_chits(blueprint), "chit"))
        covers = (coloured("", weapons.ASSAULT_VALIDITY[cover]) for cover in COVERS)
        rows.append((chits, *covers, CardCell("–")))
    elif isinstance(blueprint, Aircraft):
        stats, notes = aircraft_card.stats(blueprint), aircraft_card.notes(blueprint)
    else:
        assert isinstance(design, Vehicle)
        stats, notes = _machine_stats(blueprint, design), _machine_notes(blueprint, design)
    piece = blueprint.piece if isinstance(blueprint, Machine) else None
    signals = [Stat("Radio", f"D6, up to {radio(blueprint)}")] * bool(radio(blueprint))
    found = (
        CardTable(
            _GUN_HEADINGS, tuple(_gun(e, e.gun) for e in carried if isinstance(e.gun, Cannon))
        ),
        CardTable(
            ("Weapon", "On armour"), tuple(_rocket(e) for e in carried if e.system is System.IAVR)
        ),
        CardTable(_HE_HEADINGS, (_high_explosive(piece),) if piece else ()),
        CardTable(("HE in sight", *_HE_HEADINGS[1:]), tuple(_aimed_he(blueprint))),
        CardTable(("Small arms", *COVER_HEADINGS, "Vehicles"), tuple(rows)),
        *(aircraft_card.card_tables(blueprint) if isinstance(blueprint, Aircraft) else ()),
    )
    card = RecordCard(
        (*stats, *signals), tuple(each for each in found if each.rows), tuple(map(capital, notes))
    )
    return explained(card, MEANINGS)


def _gun(arms: Arms, gun: Cannon) -> CardRow:
    arc = f"{SPONSON_LEFT}° left, {SPONSON_RIGHT}° right" if arms.skew else f"{arms.arc}°"
    bands = (band_cell(gun, band, tables.ranges(gun)[band], arms.fire_control) for band in Band)
    hands = (draws.on_team(arms, cover, _KILL_NUMBER) for cover in (Shelter.OPEN, Shelter.DUG_IN))
    reach = f'{weapons.range_on_infantry(gun)}"'
    on_infantry = (coloured(reach, draw.validity, counted(draw.count, "chit")) for draw in hands)
    name = arms.name + f" × {arms.barrels}" * (arms.barrels > 1)
    return CardCell(name, note=f"{arc}, {counted(arms.chits, 'chit')}"), *bands, *on_infantry


def _high_explosive(piece: Cannon) -> CardRow:
    near, far = (shells.blast(piece, long_range=each) for each in (False, True))
    across = f'{near:g}" across' + f', {far:g}" at Long' * (far != near)
    reach = f'{inches}"' if (inches := shells.reach(piece)) else "any range"
    on_foot = (weapons.shell_validity(Munition.HEF, team=True, dug_in=d) for d in (False, True))
    return (
        CardCell(piece.name, note=f"{reach}, {across}, a chit a tube, totalled"),
        coloured("", shells.HALVED_RED),
        *(coloured("", validity) for validity in on_foot if validity),
    )


def _aimed_he(blueprint: Blueprint) -> Iterator[CardRow]:
    if isinstance(blueprint, Squad | Aircraft):
        return
    cannon = (gun for gun in blueprint.guns if gun.type is CannonType.LVC and not gun.mortar)
    for gun in islice(cannon, 1):
        note = f'{tables.ranges(gun)[-1]}", {shells.blast(gun):g}" across, on soft targets'
        aim = f'on its aim on {tables.ON_TABLE_NEEDS} or less, or scatters D4"'
        yield CardCell(gun.name, note=f"{note}; {aim}"), *_high_explosive(gun)[1:]


def _rocket(arms: Arms) -> CardRow:
    usual, spaced = (tables.rocket_validity(reactive=each) for each in (False, True))
    effect = coloured(
        f'{arms.reach}", no roll', usual, f"{spaced} against spaced, reactive or APFC"
    )
    return CardCell(capital(arms.name), note=counted(arms.chits, "chit")), effect


def _small_arms(arms: Arms) -> CardRow:
    covers = (coloured("", draws.on_team(arms, cover, _KILL_NUMBER).validity) for cover in COVERS)
    soft = draws.on_vehicle(arms, 0)
    verb = "immobilises" if soft.against is Against.RUNNING_GEAR else "kills"
    notes = [f"{soft.resistance} {verb} armour 0"]
    if arms.pierces:
        hard = draws.on_vehicle(arms, arms.pierces)
        notes += [f"{hard.resistance} kills armour {arms.pierces}"]
        notes += [counted(hard.count, "chit")] * (hard.count != arms.chits)
    name = CardCell(capital(arms.name), note=f'{arms.reach}", {counted(arms.chits, "chit")}')
    return name, *covers, coloured("", soft.validity, *notes)


def _squad_stats(squad: Squad, team: Team) -> Iterator[Stat]:
    yield Stat("Team", capital(squad_name(squad)))
    yield Stat("Move", str(base_movement(team)))
    yield Stat("Killed by", f"{_KILL_NUMBER} points")
    yield Stat("Room taken", f"{tables.room_taken(squad)} points")


def _squad_notes(squad: Squad) -> Iterator[str]:
    features = (
        (squad.panzerfausts, f"{counted(squad.panzerfausts, 'Panzerfaust')}, with no reloads"),
        (squad.trade is Trade.BAZOOKA, "one to a platoon"),
        (squad.trade is Trade.ANTI_TANK_RIFLE, _ON_THE_MOVE[Sights.VERY_BASIC]),
        (squad.trade is Trade.ENGINEER, "clears mines and demolishes"),
        (squad.trade is Trade.OBSERVER, "calls artillery fire as an observer"),
        (
            squad.trade in (Trade.OBSERVER, Trade.ENGINEER),
            f'lays {LINE_A_TURN}" of phone line a turn',
        ),
        (squad.paratroops, "may drop by parachute"),
    )
    yield from (words for fitted, words in features if fitted)


def _machine_stats(machine: Machine, vehicle: Vehicle) -> Iterator[Stat]:
    yield Stat("Size", f"{machine.size}, {size_name(machine.size)}")
    yield Stat("Mobility", capital(machine.drive))
    if not machine.towed:
        yield Stat("Move", str(tables.speed(machine)))
    yield Stat("Front armour", f"{machine.armour}{', spaced' * machine.spaced}")
    yield Stat("Side, rear, top", f"{machine.side_armour}{', spaced' * machine.spaced}")
    yield Stat("Signature", str(vehicle.signature))
    yield Stat("Target die", gun_defence(vehicle.signature).dice[0].name)
    if machine.guns:
        yield Stat("Sights", capital(machine.sights))
    yield Stat("ECM", f"None {vehicle.ecm.die.name}")


def _machine_notes(machine: Machine, vehicle: Vehicle) -> Iterator[str]:
    aimed = [each for each in armoury(vehicle).values() if each.gun]
    primitive = aimed and not machine.towed and machine.sights in _ON_THE_MOVE
    casemate = any(each.arc < ALL_ROUND for each in aimed) and machine.sights is Sights.VERY_BASIC
    tractor = max(carriage.smallest_tractor(vehicle), 1)
    features = (
        (primitive and not casemate, _ON_THE_MOVE.get(machine.sights, "")),
        (primitive and casemate, "a casemate gun fires only if the vehicle does not move"),
        (any(gun.type is CannonType.UR for gun in machine.guns), "rockets fire every other turn"),
        (len(machine.machine_guns) > 1, "its machine guns fire together, at one target or several"),
        (machine.piece, f"fires missions over the front 180°; holds {READY_MARKERS} markers"),
        (machine.piece, "no counter-battery fire, unless its unit has a Dirtside II radar"),
        (machine.towed, f"needs a tractor of size {tractor} or more, which moves at 3/4 speed"),
        (machine.towed, "half a move to limber, a whole one to unlimber"),
        (vehicle.open_top, "open top: armour 0 against artillery"),
        (machine.amphibious, "amphibious"),
        (machine.troop_room, f"carries {machine.troop_room} points of troops"),
        (carriage.carries_outside(vehicle), "one squad may ride on it, and dies if it is hit"),
        (machine.cargo, f"carries {counted(machine.cargo, 'cargo load')}"),
        (machine.command, "company command vehicle"),
    )
    yield from (words for fitted, words in features if fitted)
    for arms in (each for each in armoury(vehicle).values() if each.sky):
        height = tables.Height(arms.ceiling).name.replace("NOE", "nap-of-the-earth").lower()
        when = ", if they attack its unit" * arms.pintle
        yield f'{arms.name} at aircraft{when}: {arms.sky}", to {height} height, 10 on a D10'
