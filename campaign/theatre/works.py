"""A defender's minefields and strongpoints (CA-7, CA-8)."""

from msgspec.structs import replace

from campaign.history.models import Heading
from campaign.logistics import phases
from campaign.theatre.plans import BattlePlan
from campaign.theatre.rosters import groups_on_map
from campaign.war.lineup import FIXTURE
from rules.campaign.theatre.orders import counted
from rules.engine.setup import DesignSetup, ElementSetup, UnitSetup
from rules.engine.workshop import Workshop

STRONGPOINT = "strongpoint"


def strongpoint_of(workshop: Workshop) -> DesignSetup | None:
    """The cheapest fixed emplacement in the ruleset's library."""
    designs = (
        DesignSetup(name=name, points=profile.points, spec=spec)
        for name, spec in workshop.library().items()
        if (profile := workshop.profile(spec)).strongpoint
    )
    return min(designs, key=lambda design: (design.points, design.name), default=None)


def works_add(plan: BattlePlan) -> None:
    """They are paid for once, when the defender's battle is first made."""
    party, army, clash = plan.parties[-1], plan.armies[-1], plan.clash
    ordered = any(order.mines or order.fortifications for order in party.dug_in.values())
    if not (party.defends and (ordered or plan.sector.fortified)):
        return
    design = strongpoint_of(plan.proceedings.campaign.workshop)
    if clash.works is None:
        clash.works = _prepare(plan, design)
    army.role = replace(army.role, minefields=clash.works["mines"])
    standing = plan.proceedings.turn.rules.fortified_works * plan.sector.fortified
    if design:
        army.designs[STRONGPOINT] = design
        count = standing + clash.works["strongpoints"]
        army.fixtures += [_strongpoint(number) for number in range(1, count + 1)]


def _prepare(plan: BattlePlan, design: DesignSetup | None) -> dict[str, int]:
    proceedings, works = plan.proceedings, {"mines": 0, "strongpoints": 0}
    turn, what = proceedings.turn, f"A strongpoint in {plan.sector.name}"
    for key, order in sorted(plan.parties[-1].dug_in.items()):
        group = proceedings.board.groups[key]
        if not (group.engineers and (order.mines or order.fortifications)):
            continue
        row, faction = (
            groups_on_map(turn.campaign).get(key=key),
            proceedings.factions[group.faction],
        )
        laid = phases.mines_lay(turn, row, order.mines) if order.mines else 0
        built = sum(
            phases.works_pay(turn, faction, design.points, what)
            for _ in range(order.fortifications)
            if design
        )
        works["mines"] += laid
        works["strongpoints"] += built
        short = laid < order.mines or built < order.fortifications
        text = (
            f"{group.name} laid {counted(laid, 'minefield')} and built "
            f"{counted(built, 'strongpoint')}{', which was all that it had the means for' * short}."
        )
        proceedings.tell(group.faction, Heading.BATTLE, text, group.sector, urgent=short)
    return works


def _strongpoint(number: int) -> UnitSetup:
    """Each is a unit by itself, so that they need not stand together."""
    key, name = f"{FIXTURE}{number}", f"Strongpoint {number}"
    element = ElementSetup(key=f"{key}.e1", name=name, design=STRONGPOINT)
    return UnitSetup(key=key, name=name, elements=(element,))
