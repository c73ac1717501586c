"""What green newcomers would do to a unit, to be shown before they are bought (CA-29)."""

from dataclasses import dataclass

from msgspec.structs import replace

from campaign.forces.models import Unit
from campaign.logistics.needs import dilution_by
from campaign.logistics.purchases import Wanted, purchase_price
from campaign.logistics.quartermaster import Quartermaster
from campaign.logistics.recruits import NEW_LEADERSHIP
from rules.campaign.aftermath import Mettle
from rules.campaign.experience import Dilution, chance_of_absorbing
from rules.engine.troops import Confidence, Quality


@dataclass(frozen=True)
class Intake:
    """With a test, `after` is how it stands if it passes, and `failed` how if it does not."""

    cost: int
    funds: int
    on_order: int  # earlier newcomers, who will arrive with these
    fit: int  # once they all have
    effect: Dilution
    after: Mettle
    failed: Mettle | None = None
    percent: int = 100  # its chance of passing


def intake_of(staff: Quartermaster, unit: Unit, *lines: Wanted) -> Intake:
    """It refuses just as buying would. This uses `staff` up, so it must not be saved."""
    funds, earlier = staff.funds, _on_order(staff, unit)
    cost, newcomers = purchase_price(staff, *lines), _on_order(staff, unit)
    order = (cost, funds, earlier, len(unit.fit_elements) + newcomers)
    if not unit.is_active:
        raw = Mettle(Quality.GREEN, 0, Confidence.CONFIDENT, NEW_LEADERSHIP)
        return Intake(*order, Dilution.NONE, raw)
    effect, now = dilution_by(unit, newcomers, staff.rules), unit.mettle
    if effect is Dilution.NONE:
        return Intake(*order, effect, now)
    fallen = replace(now, quality=now.quality.shifted(-1), experience=0)
    if effect is Dilution.DROP:
        return Intake(*order, effect, fallen)
    chance = chance_of_absorbing(now.quality, now.leadership, staff.rules)
    return Intake(*order, effect, now, fallen, round(100 * chance))


def _on_order(staff: Quartermaster, unit: Unit) -> int:
    return sum(purchase.elements for purchase in staff.on_order if purchase.unit_id == unit.pk)
