"""The record card, read off the same tables that resolve a battle."""

from collections.abc import Iterator

from rules.dirtside import weapons
from rules.dirtside.arms import ADS, Arms, System, armoury
from rules.dirtside.chits import KILL_NUMBER, Validity
from rules.dirtside.design.profile import READY_MARKERS, munitions
from rules.dirtside.design.spec import Delivery, Design, Team, Vehicle
from rules.dirtside.design.terms import MEANINGS
from rules.dirtside.design.words import (
    DELIVERY_NAMES,
    armour_name,
    capital,
    chassis_name,
    counted,
    module_name,
    size_name,
)
from rules.dirtside.equipment import (
    Artillery,
    Coating,
    Grade,
    Mobility,
    Munition,
    Power,
    Speciality,
)
from rules.dirtside.hit import MODULAR_SIGNATURE, gun_aim, gun_defence
from rules.dirtside.mobility import base_movement
from rules.dirtside.weapons import AnyGun, Band, Shelter
from rules.engine.decisions import Refused
from rules.engine.glossary import explained
from rules.engine.workshop import CardCell, CardTable, RecordCard, Stat

CardRow = tuple[CardCell, ...]

_ORDINARY_SIGNATURE = 3
_GUN_HEADINGS = ("Weapon", *(band.title for band in Band), "Infantry")
_TEAM_DUTY = {
    Speciality.LAD: "local air defence for its own unit",
    Speciality.OBSERVER: "calls artillery fire as an observer",
    Speciality.ENGINEER: "clears mines and demolishes",
}
COVERS = (Shelter.OPEN, Shelter.SOFT, Shelter.DUG_IN)
COVER_HEADINGS = ("In the open", "Soft cover", "Dug in, town")


def record_card(design: Design) -> RecordCard:
    arms = armoury(design).values()
    headings = _GUN_HEADINGS if any(each.gun for each in arms) else ("Weapon", "On armour")
    tables = [
        CardTable(headings, tuple(row for each in arms for row in _anti_armour(each))),
        CardTable(("Small arms", *COVER_HEADINGS), tuple(_small_arms(design))),
    ]
    if isinstance(design, Team):
        stats, notes = _team_stats(design), _team_notes(design)
    else:
        stats, notes = _vehicle_stats(design), _vehicle_notes(design)
        if design.artillery:
            tables.insert(0, _artillery(design.artillery))
    delivery = [] if design.delivery is Delivery.GROUND else [DELIVERY_NAMES[design.delivery]]
    card = RecordCard(
        tuple(stats),
        tuple(table for table in tables if table.rows),
        tuple(map(capital, (*notes, *delivery))),
    )
    return explained(card, MEANINGS)


def target_signature(vehicle: Vehicle) -> int:
    return MODULAR_SIGNATURE if vehicle.modules else vehicle.signature


def coloured(text: str, validity: Validity, *notes: str) -> CardCell:
    factor = {2: "doubled", 0.5: "halved"}.get(validity.factor, "")
    colours = tuple(colour.value for colour in validity.colours)
    return CardCell(text, colours, ", ".join(filter(None, (factor, *notes))))


def _graded(grade: Grade) -> str:
    return f"{capital(grade)} {grade.die.name}"


def _vehicle_stats(vehicle: Vehicle) -> Iterator[Stat]:
    if vehicle.modules:
        yield Stat("Size", counted(len(vehicle.modules), "module"))
    else:
        yield Stat("Size", f"{vehicle.size}, {size_name(vehicle.size)}")
    yield Stat("Mobility", capital(chassis_name(vehicle)))
    if moves := base_movement(vehicle):
        yield Stat("Move", str(moves))
    if vehicle.power is not Power.NONE:
        yield Stat("Power", vehicle.power.value)
    if not vehicle.modules:
        basic = f" (basic {vehicle.basic_signature})" if vehicle.stealth else ""
        yield Stat("Front armour", armour_name(vehicle.armour, vehicle.coating))
        yield Stat("Side, rear, top", armour_name(max(0, vehicle.armour - 1), vehicle.coating))
        yield Stat("Signature", f"{vehicle.signature}{basic}")
    yield Stat("Target die", gun_defence(target_signature(vehicle)).dice[0].name)
    if vehicle.fire_control is not Grade.NONE:
        several = f" × {vehicle.fire_controls}" if vehicle.fire_controls > 1 else ""
        yield Stat("Fire control", capital(vehicle.fire_control) + several)
    yield Stat("ECM", _graded(vehicle.ecm))
    for label, grade in (("PDS", vehicle.pds), ("ADS", vehicle.ads), ("CBR", vehicle.cbr)):
        if grade is not Grade.NONE:
            yield Stat(label, _graded(grade))


def _team_stats(team: Team) -> Iterator[Stat]:
    yield Stat("Troops", capital(team.troops))
    yield Stat("Team", capital(team.speciality))
    yield Stat("Move", f"{base_movement(team)}{', mounted' * team.cavalry}")
    yield Stat("Killed by", f"{KILL_NUMBER[team.troops]} points")


def _anti_armour(arms: Arms) -> Iterator[CardRow]:
    if arms.gun:
        yield _gun(arms, arms.gun)
    for launcher in dict.fromkeys(arms.launchers):
        count, chits = arms.launchers.count(launcher), weapons.MISSILE_CHITS[launcher.missile]
        name = f"{count} × {arms.name}" if count > 1 else arms.name
        reach = f'{arms.reach}" {launcher.guidance.die.name}'
        yield CardCell(name, note=f"{arms.arc}°, {chits} chits"), _warhead(reach)
    if arms.system is System.IAVR:
        name_cell = CardCell(arms.name, note=f"{weapons.IAVR_CHITS} chits")
        apfc = f"{weapons.iavr_validity(Coating.NONE, apfc=True)} against APFC"
        yield name_cell, _warhead(f'{arms.reach}", no roll', apfc)


def _warhead(text: str, *notes: str) -> CardCell:
    reactive = f"{weapons.warhead_validity(Coating.REACTIVE)} against reactive"
    return coloured(text, weapons.warhead_validity(Coating.NONE), reactive, *notes)


def _gun(arms: Arms, gun: AnyGun) -> CardRow:
    name = f"ADS as {gun.name}" if arms.name == ADS else gun.name
    name = f"{arms.barrels} × {name}" if arms.barrels > 1 else name
    limits = weapons.range_limits(gun)
    bands = [
        band_cell(gun, band, limits[band], arms.fire_control)
        if band < len(limits)
        else CardCell("–")
        for band in Band
    ]
    on_infantry = CardCell("–")
    if reach := weapons.range_on_infantry(gun):
        chits = counted(weapons.chits_on_infantry(gun), "chit")
        on_infantry = coloured(f'{reach}"', weapons.validity_on_infantry(gun), chits)
    return CardCell(name, note=f"{arms.arc}°, {counted(gun.size, 'chit')}"), *bands, on_infantry


def band_cell(gun: AnyGun, band: Band, reach: int, fire_control: Grade) -> CardCell:
    try:
        die = gun_aim(fire_control, band, _ORDINARY_SIGNATURE).die.name
    except Refused:
        die = "no shot"
    usual = weapons.gun_validity(gun, band, Coating.NONE)
    exceptions = (
        f"{validity} against {coating}"
        for coating in Coating
        if (validity := weapons.gun_validity(gun, band, coating)) != usual
    )
    return coloured(f'{reach}" {die}', usual, *exceptions)


def _small_arms(design: Design) -> Iterator[CardRow]:
    def row(name: str, note: str, table: dict[Shelter, Validity]) -> CardRow:
        return CardCell(name, note=note), *(coloured("", table[cover]) for cover in COVERS)

    for arms in armoury(design).values():
        if arms.system in (System.APSW, System.RIFLES):
            chits = (
                weapons.firefight_chits(design) if isinstance(design, Team) else weapons.APSW_CHITS
            )
            name = f"{arms.barrels} × {arms.name}" if arms.barrels > 1 else capital(arms.name)
            yield row(name, f'{arms.reach}", {chits} chits', weapons.FIREFIGHT_VALIDITY)
    if isinstance(design, Team):
        chits = weapons.assault_chits(design)
        yield row("Close assault", f"{chits} chits", weapons.ASSAULT_VALIDITY)


def _artillery(piece: Artillery) -> CardTable:
    def cell(munition: Munition, team: bool, dug_in: bool) -> CardCell:
        validity = weapons.shell_validity(munition, team=team, dug_in=dug_in)
        chits = counted(weapons.shell_chits(piece, team=team), "chit")
        return coloured(chits, validity) if validity else CardCell("Immune")

    targets = [(team, dug_in) for team in (False, True) for dug_in in (False, True)]
    return CardTable(
        (f"{capital(piece)} artillery", "Vehicles", "Dug in", "Infantry", "Dug in"),
        tuple(
            (CardCell(munition.value), *(cell(munition, *target) for target in targets))
            for munition in (Munition.HEF, Munition.MAK)
        ),
    )


def _team_notes(team: Team) -> Iterator[str]:
    if duty := _TEAM_DUTY.get(team.speciality):
        yield duty
    if not armoury(team):
        yield "close-defence weapons only: no ranged fire on ground targets"


def _vehicle_notes(vehicle: Vehicle) -> Iterator[str]:
    for number, module in enumerate(vehicle.modules, start=1):
        armour = armour_name(module.armour, vehicle.coating)
        yield f"module {number}: {module_name(module)}, armour {armour}"
    carried = ", ".join(map(str, vehicle.carried_vehicles))
    rounds = ", ".join(munitions(vehicle))
    unmade = ", ".join(gun.name for gun in vehicle.guns if not weapons.range_limits(gun))
    features = (
        (unmade, f"cannot fire: {unmade}"),
        (vehicle.modules, "always shot at as if Close"),
        (vehicle.signature == 6 and not vehicle.modules, "shot at one band closer"),
        (vehicle.signature > 6 and not vehicle.modules, "shot at two bands closer"),
        (
            vehicle.artillery,
            f"fires over the front 180°; holds {READY_MARKERS} markers of {rounds}",
        ),
        (vehicle.towed, f"needs a tractor of class {vehicle.size} or more"),
        (vehicle.towed, "an activation to limber or unlimber"),
        (vehicle.dfo_loads, counted(vehicle.dfo_loads, "DFO load")),
        (vehicle.open_top, "open top: armour 0 against artillery and SLAM"),
        (vehicle.amphibious, "amphibious"),
        (vehicle.mobility is Mobility.STATIC and not vehicle.towed, "emplaced"),
        (vehicle.cybertank, "cybertank: never tests"),
        (vehicle.apfc, "APFC"),
        (vehicle.lad, "LAD"),
        (vehicle.backup_systems, "backup systems"),
        (vehicle.observer, "artillery observer"),
        (vehicle.command_centre, "command centre"),
        (vehicle.infantry, f"carries {counted(vehicle.infantry, 'infantry team')}"),
        (vehicle.powered_infantry, f"carries {counted(vehicle.powered_infantry, 'powered team')}"),
        (vehicle.cargo, f"carries {counted(vehicle.cargo, 'cargo load')}"),
        (carried, f"carries vehicles of class {carried}"),
        (vehicle.engineering, "engineering package"),
        (vehicle.recovery, "repair and recovery package"),
        (vehicle.bridge, f"class {vehicle.bridge} bridge"),
        (vehicle.minelayer, "minelayer"),
        (vehicle.ambulance, "ambulance"),
        (vehicle.medical_post, "medical post"),
    )
    yield from (words for fitted, words in features if fitted)
