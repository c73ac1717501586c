"""What each weapon of the period draws. Battles, odds, cards and the computer all ask here."""

from rules.dirtside import weapons
from rules.dirtside.arms import Arms, System
from rules.dirtside.chits import RED, SOFTSKIN_KILL_NUMBER, YELLOW, Against, Draw
from rules.dirtside.weapons import Band, Shelter
from rules.ww2 import tables
from rules.ww2.spec import Calibre, Cannon, CannonType

AIMED_CHITS = 2


def on_team(arms: Arms, shelter: Shelter, kill_number: int) -> Draw:
    count, validity = arms.chits, weapons.FIREFIGHT_VALIDITY[shelter]
    if isinstance(gun := arms.gun, Cannon):
        validity = tables.ON_INFANTRY[gun.type][shelter is Shelter.DUG_IN]
        if gun.type is not CannonType.UR:
            count = AIMED_CHITS + gun.barrels - 1
    return Draw(count, validity, Against.TEAM, kill_number)


def is_stopped(arms: Arms, armour: int) -> bool:
    """Small arms, by armour that is too thick for them."""
    return armour > arms.pierces and arms.gun is None and arms.system is not System.IAVR


def on_vehicle(
    arms: Arms,
    armour: int,
    *,
    band: Band = Band.CLOSE,
    shelter: Shelter = Shelter.OPEN,
    reactive: bool = False,
    by_vehicle: bool = False,
) -> Draw:
    """`armour` is that of the face hit. Small arms that it stops draw no chits."""
    if isinstance(gun := arms.gun, Cannon):
        validity = tables.ON_ARMOUR[gun.type][band]
        return Draw(arms.chits, validity, Against.ARMOUR, armour, by_vehicle)
    if arms.system is System.IAVR:
        return Draw(arms.chits, tables.rocket_validity(reactive=reactive), Against.ARMOUR, armour)
    gets_through = not is_stopped(arms, armour)
    if arms.calibre is Calibre.HMG:
        # Its extra barrels count only on infantry.
        return Draw(tables.MG_CHITS * gets_through, RED, Against.SOFTSKIN, tables.MG_NEEDS + armour)
    count = arms.chits * gets_through
    if arms.calibre is Calibre.MMG:
        return Draw(count, YELLOW, Against.RUNNING_GEAR, tables.MG_NEEDS)
    return Draw(count, weapons.FIREFIGHT_VALIDITY[shelter], Against.SOFTSKIN, SOFTSKIN_KILL_NUMBER)
