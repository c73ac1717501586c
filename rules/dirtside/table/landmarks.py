"""Terrain features as things that can be named, aimed at and measured to."""

from rules.dirtside.design.spec import Vehicle
from rules.dirtside.equipment import Mobility, Power
from rules.dirtside.pieces import Element
from rules.engine.battlefield import Battlefield
from rules.engine.geometry import Point


def feature_name(battlefield: Battlefield, index: int) -> str:
    feature = battlefield.features[index]
    number = sum(each.terrain is feature.terrain for each in battlefield.features[: index + 1])
    return feature.name or f"{feature.terrain} {number}"


def stand_in(battlefield: Battlefield, index: int, at: Point | None) -> Element:
    design = Vehicle(1, Mobility.STATIC, Power.NONE, battlefield.features[index].armour)
    key = f"feature {index}"
    return Element(key, feature_name(battlefield, index), key, "", design, 0, placed=True, at=at)
