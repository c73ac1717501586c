"""Designs side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.designs.models import Design

MOST_COMPARED = 6


@dataclass(frozen=True)
class Aspect:
    label: str
    values: list[str]

    @property
    def differs(self) -> bool:
        return len(set(self.values)) > 1


def compared(designs: Sequence[Design]) -> list[Aspect]:
    facts = [_facts(design) for design in designs]
    labels = dict.fromkeys(label for each in facts for label in each)
    return [Aspect(label, [each.get(label, "–") for each in facts]) for label in labels]


def _facts(design: Design) -> dict[str, str]:
    appraisal, card = (
        design.workshop.appraise(design.spec),
        design.workshop.record_card(design.spec),
    )
    room = {"Capacity": f"{appraisal.capacity_used} of {appraisal.capacity}"}
    return {
        "In brief": design.summary,
        "Points": str(design.points),
        "Legal": "Yes" if design.legal else "No",
        **(room if appraisal.capacity else {}),
        **{stat.label: stat.value for stat in card.stats},
    }
