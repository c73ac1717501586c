"""Give the exact odds of a shot, a missile, a barrage or a confidence test."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec import Struct, structs
from rich.table import Column, Table

from rules.dirtside import odds
from rules.dirtside.design.spec import Gun
from rules.dirtside.equipment import Artillery, Coating, Grade, GunType, Missile, Munition
from rules.dirtside.hit import MODULAR_SIGNATURE, Cover
from rules.engine.decisions import Refused
from rules.engine.troops import BEST_LEADERSHIP, WORST_LEADERSHIP, Quality
from warroom.management.base import WarroomCommand, whole_number

THICKEST_ARMOUR = 7
MOST_GUNS = 24
HIGHEST_THREAT = 12

_COATINGS = {"": Coating.NONE, "a": Coating.ABLATIVE, "r": Coating.REACTIVE}
_COVERS = {"none": None, "soft": Cover.SOFT} | {cover.replace(" ", "-"): cover for cover in Cover}
_LABELS = {
    "systems_down": "Target's systems down",
    "firer_systems_down": "Firer's systems down",
    "drops_one": "Drops one level",
    "drops_two": "Drops two levels",
}


class Command(WarroomCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(
            dest="kind", required=True, metavar="shot|missile|artillery|confidence"
        )
        _shot_arguments(kinds.add_parser("shot", help="a gun against a vehicle"))
        _missile_arguments(kinds.add_parser("missile", help="a guided missile against a vehicle"))
        _artillery_arguments(kinds.add_parser("artillery", help="one vehicle in the beaten zone"))
        _confidence_arguments(kinds.add_parser("confidence", help="a unit's confidence test"))

    def handle(self, *args: Any, kind: str, **options: Any) -> None:
        try:
            chances: dict[str, Fraction] = structs.asdict(_KINDS[kind](**options))
        except Refused as stop:
            raise CommandError(f"{stop.refusal.message} ({stop.refusal.rule})") from None
        table = Table("Result", Column("Chance", justify="right"), box=None, pad_edge=False)
        table.add_column("Exactly", overflow="fold")
        for key, chance in chances.items():
            label = _LABELS.get(key, key.replace("_", " ").capitalize())
            table.add_row(label, f"{float(chance):.2%}", str(chance))
        self.report({key: str(chance) for key, chance in chances.items()}, table)


def _shot_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--weapon", required=True, nargs="+", metavar="GUN", help="such as HKP/3")
    add("--firecon", required=True, **_one_of(Grade))
    add("--range", required=True, type=_inches, dest="inches", help="to the target")
    signature = whole_number(1, MODULAR_SIGNATURE)
    add("--signature", required=True, type=signature, metavar="N", help="the effective one")
    _armour_argument(parser)
    add("--cover", **_one_of(_COVERS))
    add("--moving", action="store_true", help="the firer uses over half its move")
    add("--damaged", action="store_true", help="the firer is damaged")


def _shot(*, weapon: list[str], cover: Cover | None, **given: Any) -> Struct:
    return odds.shot_odds(
        _gun(" ".join(weapon)),
        given["firecon"],
        given["inches"],
        given["signature"],
        *given["armour"],
        covers=[cover] if cover else [],
        moving=given["moving"],
        damaged=given["damaged"],
    )


def _missile_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--weapon", required=True, nargs="+", metavar="GMS", help="GMS/L or GMS/H")
    add("--guidance", required=True, **_one_of(Grade))
    add("--ecm", default=Grade.NONE, **_one_of(Grade))
    add("--pds", default=Grade.NONE, **_one_of(Grade))
    _armour_argument(parser)


def _missile(*, weapon: list[str], **given: Any) -> Struct:
    name = " ".join(weapon)
    missile = next((missile for missile in Missile if _bare(missile) == _bare(name)), None)
    if missile is None:
        raise CommandError(f'"{name}" is not a missile. Use GMS/L or GMS/H.')
    defences = given["ecm"], given["pds"]
    return odds.missile_odds(missile, given["guidance"], *defences, *given["armour"])


def _artillery_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--battery", required=True, **_one_of(Artillery))
    add("--guns", required=True, type=whole_number(1, MOST_GUNS), metavar="N")
    add("--munition", required=True, **_one_of((Munition.HEF, Munition.MAK)))
    add("--sheaf", required=True, **_one_of(("converged", "open")))
    _armour_argument(parser)
    add("--dug-in", action="store_true", help="the vehicle is dug in")


def _artillery(*, battery: Artillery, guns: int, munition: Munition, **given: Any) -> Struct:
    armour, _ = given["armour"]
    converged = given["sheaf"] == "converged"
    return odds.artillery_odds(
        battery, guns, munition, armour, converged=converged, dug_in=given["dug_in"]
    )


def _confidence_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--quality", required=True, **_one_of(Quality))
    leadership = whole_number(BEST_LEADERSHIP, WORST_LEADERSHIP)
    add("--leadership", required=True, type=leadership, metavar="N")
    add("--threat", required=True, type=whole_number(0, HIGHEST_THREAT), metavar="N")


def _confidence(*, quality: Quality, leadership: int, threat: int, **_: Any) -> Struct:
    return odds.confidence_odds(quality, leadership, threat)


_KINDS: dict[str, Callable[..., Struct]] = {
    "shot": _shot,
    "missile": _missile,
    "artillery": _artillery,
    "confidence": _confidence,
}


def _bare(text: str) -> str:
    """People write "HKP/3", "hkp 3" and "HKP-3" for the same gun."""
    return re.sub(r"[\s/_-]", "", text).lower()


def _one_of(choices: Iterable[str] | Mapping[str, object]) -> dict[str, Any]:
    """The settings of an argument that takes one of some names, however it is spaced."""
    meanings = choices if isinstance(choices, Mapping) else {name: name for name in choices}
    names = [name.replace(" ", "-") for name in meanings]

    def parse(text: str) -> object:
        for name, meaning in meanings.items():
            if _bare(name) == _bare(text):
                return meaning
        raise ArgumentTypeError(f"{text!r} is not one of {', '.join(names)}")

    return {"type": parse, "metavar": "|".join(names)}


def _gun(name: str) -> Gun:
    if _bare(name).startswith("gms"):
        raise CommandError(f'"{name}" is a missile. Use `warroom odds missile`.')
    for kind in GunType:
        if found := re.fullmatch(rf"{kind.lower()}([0-9]{{1,2}})", _bare(name)):
            return Gun(kind, int(found[1]))
    kinds = ", ".join(GunType)
    raise CommandError(f'"{name}" is not a gun. Give a type ({kinds}) and a class, as in HKP/3.')


def _inches(text: str) -> float:
    if found := re.fullmatch(r'([0-9]{1,6}(?:[.,][0-9]*)?|\.[0-9]+)\s*(?:"|in)?', text.strip()):
        return float(found[1].replace(",", "."))
    raise ArgumentTypeError(f"{text!r} is not a distance in inches, such as 26 or 12.5")


def _armour_argument(parser: ArgumentParser) -> None:
    meaning = "of the face hit: 3, or 3A (ablative), or 3R (reactive)"
    parser.add_argument("--armour", "--armor", required=True, type=_armour, help=meaning)


def _armour(text: str) -> tuple[int, Coating]:
    if found := re.fullmatch(rf"([0-{THICKEST_ARMOUR}])\s*([ar]?)", text.strip().lower()):
        return int(found[1]), _COATINGS[found[2]]
    raise ArgumentTypeError(
        f"{text!r} is not armour from 0 to {THICKEST_ARMOUR}, as in 3, 3A or 3R"
    )
