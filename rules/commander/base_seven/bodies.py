"""A formation as the commander reckons it: what it is worth, and what its fire can do."""

import math
from functools import lru_cache

from rules.base_seven.design import AntiVehicle, Design, points_of
from rules.base_seven.game.routes import guide_of
from rules.base_seven.numbers import (
    CLOSE_COMBAT,
    Weapon,
    can_harm,
    dice_of,
    hit_number,
    ranges_of,
    save_number,
)
from rules.base_seven.state import Element, Formation
from rules.base_seven.table.ground import Ground
from rules.base_seven.table.mapped import spot
from rules.engine.troops import Quality

CHARGE = 15  # centimetres over which infantry can fairly count on reaching an enemy
USUAL_ROLL = 5
_FARTHEST = 201
_DAMAGED = 0.55  # the share of its worth that a damaged element keeps
_BLOW = float(hit_number(Quality.REGULAR, base=CLOSE_COMBAT).chance)


@lru_cache(maxsize=256)
def _hit_chances(firer: Design, weapon: Weapon, quality: Quality) -> list[float]:
    """By the centimetre."""
    bands = list(map(ranges_of(firer, weapon).band, range(_FARTHEST + 1)))
    chances = {band: float(hit_number(quality, band).chance) for band in set(bands) if band}
    return [chances[band] if band else 0 for band in bands]


@lru_cache(maxsize=1024)
def _fails_to_save(target: Design, cover: int) -> float:
    return 1 - float(save_number(target, cover, AntiVehicle.STANDARD).chance)


class Body:
    """It is reckoned as if it all stood where its middle element does."""

    def __init__(self, unit: Formation, standing: tuple[Element, ...], ground: Ground) -> None:
        self.unit, self.key, self.standing = unit, unit.key, standing
        self.guide = guide_of(standing)
        self.at = spot(self.guide)
        self.cover = max(self.guide.cover, ground.spot(self.at).cover)
        self.heavy, self.firefight = (
            sum(dice_of(each.design, weapon, reduced=each.health.damaged) for each in standing)
            for weapon in (Weapon.HEAVY, Weapon.FIREFIGHT)
        )
        gunner = max((each.design for each in standing), key=lambda each: each.heavy_weapon)
        self.chances = {weapon: _hit_chances(gunner, weapon, unit.quality) for weapon in Weapon}
        self.on_foot = all(each.design.infantry for each in standing)
        self.soft = any(can_harm(Weapon.FIREFIGHT, each.design) for each in standing)
        self.worth = sum(
            points_of(each.design) * (_DAMAGED if each.health.damaged else 1) for each in standing
        )
        self.speed = USUAL_ROLL + min(
            each.design.reduced_movement if each.health.damaged else each.design.movement
            for each in standing
        )
        self._bears: dict[int, float] = {}

    def bears(self, cover: int) -> float:
        """The hits that would destroy it, on average."""
        if cover not in self._bears:
            self._bears[cover] = sum(
                each.health.hits_left / _fails_to_save(each.design, cover) for each in self.standing
            )
        return self._bears[cover]

    def blow(self, target: "Body", distance: float, cover: int) -> float:
        """The share of a target that a turn's fighting destroys.

        It grows as the target is worn down, which is what makes fire converge.
        """
        far = min(math.ceil(distance), _FARTHEST)
        hits = self.heavy * self.chances[Weapon.HEAVY][far]
        if target.soft:
            hits += self.firefight * self.chances[Weapon.FIREFIGHT][far]
        share = hits / target.bears(cover)
        if self.on_foot and far <= CHARGE and not self.unit.suppressed:
            share = max(share, self.firefight * _BLOW / target.bears(0))
        return min(share, 1)


body_of = lru_cache(maxsize=512)(Body)
