"""A design of either era, as the battle engine knows it."""

from functools import lru_cache

import msgspec

from rules.dirtside.design.spec import Delivery, Design, Team, Vehicle, read_spec
from rules.dirtside.equipment import Coating, Grade, Mobility, Power, Speciality, Troops
from rules.engine.plain import plain_json
from rules.engine.workshop import Spec, SpecError
from rules.ww2 import tables
from rules.ww2.spec import Aircraft, Blueprint, Drive, Squad, Trade

_SPECIALITY = {Trade.OBSERVER: Speciality.OBSERVER, Trade.ENGINEER: Speciality.ENGINEER}
_SMALLEST_SQUAD = 4


def is_future(spec: Spec) -> bool:
    return spec.get("kind") in ("vehicle", "team")


def read_blueprint(spec: Spec) -> Blueprint:
    try:
        blueprint: Blueprint = msgspec.convert(spec, Blueprint)
    except msgspec.ValidationError as error:
        raise SpecError(f"This is not a WWII, Korea or Dirtside II design: {error}.") from error
    flies = not isinstance(blueprint, Squad) and blueprint.drive is Drive.FLIGHT
    if flies != isinstance(blueprint, Aircraft):
        raise SpecError("Of the designs of WWII and Korea, aircraft fly and nothing else does.")
    return blueprint


def write_blueprint(blueprint: Blueprint) -> Spec:
    spec: Spec = plain_json(blueprint)
    return spec


def read_either(spec: Spec) -> Design:
    return read_spec(spec) if is_future(spec) else fielded(read_blueprint(spec))


@lru_cache(maxsize=1024)
def fielded(blueprint: Blueprint) -> Design:
    """Dirtside's own rules read the usual fields, and the variant's read `period`."""
    if isinstance(blueprint, Squad):
        # Militia die on 3, as all infantry of the period do.
        speciality = _SPECIALITY.get(blueprint.trade, Speciality.RIFLE)
        delivery = Delivery(blueprint.delivery)
        return Team(Troops.MILITIA, speciality, iavrs=False, delivery=delivery, period=blueprint)
    if isinstance(blueprint, Aircraft):
        return Vehicle(
            blueprint.size,
            Mobility.AEROSPACE,
            Power.HMT,
            blueprint.armour,
            dfo_loads=int(bool(blueprint.bombs)),  # one marker is all the bombs that it can lift
            fire_control=Grade.BASIC if blueprint.guns else Grade.NONE,
            infantry=blueprint.troop_room // _SMALLEST_SQUAD,
            period=blueprint,
        )
    return Vehicle(
        blueprint.size,
        tables.DRIVES[blueprint.drive][0],
        Power.NONE if blueprint.towed else Power.CFE,
        blueprint.armour,
        Coating.REACTIVE if blueprint.spaced else Coating.NONE,
        open_top=blueprint.open_top or blueprint.towed,
        amphibious=blueprint.amphibious,
        artillery=tables.marker_class(blueprint.piece) if blueprint.piece else None,
        towed=blueprint.towed,
        fire_control=Grade.BASIC if blueprint.guns else Grade.NONE,
        stealth=blueprint.stealth,
        infantry=blueprint.troop_room // _SMALLEST_SQUAD,
        cargo=blueprint.cargo,
        period=blueprint,
    )
